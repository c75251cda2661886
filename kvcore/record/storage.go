package record

// Storage is a map from strings to strings, as localStorage is. Keys are UTF-8 with no NUL.
//
// What Scan and Load return lasts until the next call of the same method.
type Storage interface {
	Strings

	// Len returns the number of keys, whoever stored them.
	Len() (int, error)
	// Measure adds up what all keys and items cost, in code units, with a string
	// that is not Latin-1 counted wide times. It may stop once the sum reaches enough.
	Measure(wide, enough int) (int, error)
	// Scan finds the keys that start with prefix. It returns the rest of each,
	// followed by NUL, in any order.
	Scan(prefix []byte) ([]byte, error)
	// Load returns the item under each key, with up to peek bytes in its Head.
	Load(keys *Keys, peek int) ([]Item, error)
	// Set stores a draft under one key, whole or not at all.
	// If there is no room, its error matches kverr.Quota.
	Set(key *Keys, draft *Draft) error
	// Remove removes keys in order. A missing one is no error.
	Remove(keys *Keys) error
}

// Strings gives access to items, which stay outside Go.
type Strings interface {
	// Read copies an item's bytes into p, from a unit on. It returns how many it
	// copied and the unit to go on from. Text stops short rather than split a character.
	Read(item *Item, from int, p []byte) (n, next int)
	// Append returns a Packed item followed by p. It stores nothing, and uses item up.
	Append(item Item, p []byte) Item
}

// A View is how the units of an item are seen as bytes.
type View uint8

const (
	// ViewPacked gives two bytes for each code unit of a string, the low one first.
	ViewPacked View = iota
	// ViewText gives a string as UTF-8. A stored item has this view if its fourth
	// unit is from FirstTextUnit to LastTextUnit, as that of no frame is.
	ViewText
	// ViewBytes gives an array of bytes as it is. No stored item has it.
	ViewBytes
)

// The printable characters of ASCII.
const (
	FirstTextUnit = ' '
	LastTextUnit  = '~'
)

// An Item is a handle to an immutable string or array, so it is a snapshot as well.
// The zero Item is a missing one, and empty.
type Item struct {
	Ref   int
	Units int
	View  View
	Whole bool   // Head is all of it
	Head  []byte // its first bytes, which saves a small item a call of Read
}

// Exists reports whether the item is not a missing one.
func (item *Item) Exists() bool { return item.Ref != 0 || item.Whole }

// Detached returns the item in a form that outlasts the next Load.
func (item *Item) Detached() Item { return Item{Ref: item.Ref, Units: item.Units, View: item.View} }

// ItemOf returns an item whose bytes Go holds itself.
func ItemOf(content []byte, view View) Item {
	item := Item{Units: len(content), View: view, Whole: true, Head: content}
	if view == ViewPacked {
		item.Units /= 2
	}
	return item
}

// A Draft is a string on its way into the storage: some bytes, and then an item.
type Draft struct {
	Head []byte
	View View // of Head
	Rest Item
}

// Keys is a batch of storage keys, held ready to cross to JavaScript in one piece.
type Keys struct {
	// AsGiven says that each is the namespace's prefix followed by the call's own key,
	// unescaped. JavaScript can then join the two, which is quicker than decoding.
	AsGiven bool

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

// Clone returns a copy that shares nothing.
func (k *Keys) Clone() *Keys {
	return &Keys{k.AsGiven, append([]byte{}, k.text...), append([]int{}, k.ends...)}
}

// Reset empties the batch.
func (k *Keys) Reset() { k.text, k.ends, k.AsGiven = k.text[:0], k.ends[:0], false }

// Add adds the key that is prefix followed by rest.
func (k *Keys) Add(prefix, rest []byte) {
	if len(k.ends) > 0 {
		k.text = append(k.text, 0)
	}
	k.text = append(append(k.text, prefix...), rest...)
	k.ends = append(k.ends, len(k.text))
}

// Only makes the batch hold one key, which it does not copy.
func (k *Keys) Only(storageKey []byte) *Keys {
	k.text, k.ends, k.AsGiven = storageKey, append(k.ends[:0], len(storageKey)), false
	return k
}
