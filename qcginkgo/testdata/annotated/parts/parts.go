// Package parts holds what another package embeds.
package parts

// Counter adds up.
type Counter struct {
	n int `quint:"n"`
}

//quint:action add
func (c *Counter) Add(by int) { c.n += by }
