// Package itf reads traces in the Informal Trace Format, which Quint and
// Apalache write, and relates their values to Go values.
//
// [ReadFile] and [Parse] give a [Trace]: a list of states made of immutable
// [Value]s. A value prints in Quint's syntax, and a [Path] addresses a part of
// one. [Unmarshal] turns a value into a Go value; [Marshal] goes the other way,
// taking the spec's value as its guide. Both follow the table in docs/values.md.
// A [Codec] adds what Go types cannot say, such as the spec's names for their
// fields and constants.
package itf
