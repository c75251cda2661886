// `request.cf` on the device.
import { unavailable, withhold } from "./unavailable.js";

/** What only Cloudflare's network knows of a request. */
const EDGE_FIELDS =
  "asn asOrganization botManagement city clientTcpRtt colo continent country isEUCountry latitude " +
  "longitude metroCode postalCode region regionCode tlsCipher tlsClientAuth tlsVersion";

export function deviceCf(onError: (error: unknown) => void): object {
  const cf = {
    httpProtocol: "HTTP/1.1",
    get timezone() {
      return Intl.DateTimeFormat().resolvedOptions().timeZone;
    },
  };
  for (const name of EDGE_FIELDS.split(" "))
    withhold(cf, name, () => unavailable(`request.cf.${name}`), onError);
  return cf;
}
