// A `version_metadata` binding. The build gives the id and the time.
export const create = ({ id, timestamp }: { id: string; timestamp: string }) => ({ id, tag: "", timestamp });
