// Package search decides which traces to ask Quint for. [Explore] finds traces that
// cover much of a spec, and [Shrink] a short one that fails as a long one did.
//
// Both work through a [steer.Follower], and see only traces: nothing here knows a
// spec's names, and every state was computed by Quint.
package search
