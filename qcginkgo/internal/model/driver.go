package model

import (
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/core"
)

// Driver is the declarations that are in force in a scope, put together.
type Driver struct {
	core.Driver
	// Locations has the line that each handler's At stands for.
	Locations map[string]Location
	// Synctest is set if each replay is to run in a bubble.
	Synctest bool

	rank   int // of the readers that are being added
	resets []func()
}

// Reset forgets what the last trace left in the declarations, such as its ids.
func (d *Driver) Reset() {
	for _, reset := range d.resets {
		reset()
	}
}

// Driver assembles the scope's driver. A closure wins over an annotation, and
// otherwise the inner declaration wins.
func (s *Scope) Driver(settings Settings) *Driver {
	d := &Driver{Locations: map[string]Location{}, Synctest: settings.Synctest}
	d.Codec = settings.Names
	d.Codec.Variants = settings.Variants
	d.View = decodingWith(d.Codec, settings.View)
	d.Settle, d.Hold = settings.Settle, settings.Hold
	var taken []string
	for _, annotated := range []bool{false, true} {
		for outer := s; outer != nil; outer = outer.Parent {
			for _, declared := range outer.declarations {
				overridden := declared.what != "" && slices.Contains(taken, declared.what)
				if declared.annotated == annotated && !overridden {
					taken = append(taken, declared.what)
					declared.add(d)
				}
			}
			d.rank++
		}
	}
	return d
}
