package manifest

import "kvwasm/kvcore/engine/vfs"

// FirstNumber is above the number of any backup in an earlier format, whose manifests are named alike.
const FirstNumber = 1_000_000_000

// A Name is what a manifest's file name says.
type Name struct {
	Number uint64
	// Stamp orders two manifests with one number. That of an empty one is its Origin.
	Stamp uint64
	// Empty says that it names no run. Its name is then all of it, which no power cut can tear.
	Empty bool
}

// Path returns the path of the manifest's file.
func (n Name) Path() string {
	if n.Empty {
		return vfs.Name(".empty", n.Number, n.Stamp)
	}
	return vfs.Name(".manifest", n.Number, n.Stamp)
}

// Newer reports whether n was written after other.
func (n Name) Newer(other Name) bool {
	return n.Number > other.Number || n.Number == other.Number && n.Stamp > other.Stamp
}

// Names picks the manifests out of a folder's files, the newest first. Those below FirstNumber come apart.
func Names(files []string) (names, earlier []Name) {
	for _, file := range files {
		var n [2]uint64
		empty := vfs.ParseName(file, ".empty", n[:])
		if !empty && !vfs.ParseName(file, ".manifest", n[:]) {
			continue
		}
		if name := (Name{n[0], n[1], empty}); name.Number >= FirstNumber {
			names = insert(names, name)
		} else {
			earlier = insert(earlier, name)
		}
	}
	return names, earlier
}

func insert(names []Name, name Name) []Name {
	i := len(names)
	for names = append(names, name); i > 0 && name.Newer(names[i-1]); i-- {
		names[i] = names[i-1]
	}
	names[i] = name
	return names
}
