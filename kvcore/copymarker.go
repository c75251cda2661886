package kvcore

import (
	"encoding/binary"
	"errors"
)

// The marker says which generation of the copy the storage is at least as new as.
// It is one frame, and its storage key is the scope with an empty namespace put in front.
func (s *Store) markerKey() []byte {
	return append([]byte(rootPrefix+":"), s.scope[len(rootPrefix):]...)
}

// marker takes a damaged marker for none, which is the state that loses nothing.
func (s *Store) marker() (_ generation, present bool, _ error) {
	key := s.markerKey()
	item, err := s.load(key, headerPeek)
	var f frame
	if err != nil || !s.readFrame(&f, &item, 0, checksum(key), s.headerIn) || len(f.payload) != 8 {
		return generation{}, false, err
	}
	return generation{int(binary.LittleEndian.Uint32(f.payload)), binary.LittleEndian.Uint32(f.payload[4:])}, true, nil
}

// setMarker is called before the generation's file is written. Were it after, a
// kill in between would make newer records look like those of an abandoned origin.
//
// Its size is fixed, so only the first can meet a full origin, and none is safe.
func (s *Store) setMarker(g generation) error {
	key, buffer := s.markerKey(), make([]byte, frameSize(8))
	binary.LittleEndian.PutUint32(buffer[framePrefixBytes:], uint32(g.number))
	binary.LittleEndian.PutUint32(buffer[framePrefixBytes+4:], g.stamp)
	sealed, _ := sealFrame(buffer, copyVersion, 8, checksum(key))
	if err := s.set(key, sealed, Item{}); !errors.Is(err, ErrQuota) {
		return err
	}
	return nil
}

// behind reports whether the copy has moved on without the storage that holds this marker.
func (g generation) behind(head generation) bool {
	return g.number < head.number || g.number == head.number && g.stamp != head.stamp
}
