package kvcore

// A batch is a run of writes that can be taken back.
type batch struct {
	store *Store
	done  []replaced
}

type replaced struct {
	storageKey string
	old        Item
}

// set stores an item in place of old. If that fails, it takes the batch back.
func (b *batch) set(storageKey, head []byte, rest, old Item) error {
	if err := b.store.set(storageKey, head, rest); err != nil {
		return b.undo(err)
	}
	b.done = append(b.done, replaced{string(storageKey), old.detached()})
	return nil
}

// undo puts the earlier records back and returns cause, or an error that names
// those it could not. Going backwards retraces states that the quota has allowed.
func (b *batch) undo(cause error) error {
	s := b.store
	var lost []byte
	for i := len(b.done) - 1; i >= 0; i-- {
		storageKey, old := []byte(b.done[i].storageKey), b.done[i].old
		var err error
		if old.exists() {
			err = s.storage.Set(storageKey, nil, old)
		} else {
			err = s.remove(storageKey)
		}
		if err != nil {
			key, _ := keyOfName(nil, storageKey[len(s.scope):])
			lost = AppendQuoted(append(lost, ' '), key)
		}
	}
	b.done = nil
	if len(lost) == 0 {
		return cause
	}
	message := "writing failed, and these keys could not be put back as they were:" + string(lost)
	return &Error{Kind: ErrNotUndone, Message: message, Cause: cause}
}
