package search

import (
	"github.com/cespare/xxhash/v2"
)

// id stands for a path, a name or a combination of such. It is a hash.
type id uint64

func named(name string) id { return id(xxhash.Sum64String(name)) }

// and returns the id of a followed by more.
func (a id) and(more ...id) id {
	for _, b := range more {
		a = (a ^ b) * 0x9e3779b97f4a7c15
		a ^= a >> 29
		a += 0x632be59bd9b4e019
	}
	return a
}

func flag(set bool) id {
	if set {
		return 1
	}
	return 0
}
