package kvcore

// Storage is a map from strings to strings, as localStorage is. Keys are UTF-8
// with no NUL. Content is seen as bytes, two to a UTF-16 code unit with the low
// one first, so every offset and size is even.
//
// What Scan and Load return lasts until the next call of the same method.
type Storage interface {
	// Scan finds the keys that start with prefix. It returns the rest of each,
	// followed by NUL, in any order.
	Scan(prefix []byte) ([]byte, error)
	// Load returns the item under each key, with up to peek bytes in its Head.
	Load(keys *Keys, peek int) ([]Item, error)
	// Set stores head followed by rest, whole or not at all.
	// If there is no room, its error matches ErrQuota.
	Set(key, head []byte, rest Item) error
	// Remove removes keys in order. A missing one is no error.
	Remove(keys *Keys) error

	// Read fills p with the bytes of an item from offset on.
	Read(item Item, offset int, p []byte)
	// Append returns item followed by p. It stores nothing, and uses item up.
	Append(item Item, p []byte) Item
}

// An Item is a handle to an immutable string, so it is a snapshot as well.
// The zero Item is a missing one, and empty.
type Item struct {
	Ref  int
	Size int
	Head []byte // its first bytes, which saves a small record a call of Read
}

func (item Item) exists() bool { return item.Ref != 0 }

// detached returns the item in a form that outlasts the next Load.
func (item Item) detached() Item { return Item{Ref: item.Ref, Size: item.Size} }

// Keys is a batch of storage keys, held ready to cross to JavaScript in one piece.
type Keys struct {
	text []byte
	ends []int
}

// Len returns the number of keys.
func (k *Keys) Len() int { return len(k.ends) }

// At returns one key.
func (k *Keys) At(i int) []byte {
	if i == 0 {
		return k.text[:k.ends[0]]
	}
	return k.text[k.ends[i-1]+1 : k.ends[i]]
}

// Joined returns the keys with NUL between them.
func (k *Keys) Joined() []byte { return k.text }

func (k *Keys) reset() { k.text, k.ends = k.text[:0], k.ends[:0] }

func (k *Keys) add(prefix, rest []byte) {
	if len(k.ends) > 0 {
		k.text = append(k.text, 0)
	}
	k.text = append(append(k.text, prefix...), rest...)
	k.ends = append(k.ends, len(k.text))
}
