// Package itf reads traces in the Informal Trace Format, which Quint and
// Apalache write, and relates their values to Go values.
//
// [ReadFile] and [Parse] give a [Trace]: a list of states made of immutable
// [Value]s. A value prints in Quint's syntax, and a [Path] addresses a part of
// one. [Unmarshal] turns a value into a Go value; [Marshal] goes the other way,
// taking the spec's value as its guide. Both follow one table:
//
//	int          any integer type, big.Int
//	str, bool    any string or bool type; encoding.TextMarshaler for str
//	List, tuple  slice or array; a struct, by position, for a tuple
//	Set          slice, map[T]struct{}, map[T]bool, iter.Seq
//	map          map, iter.Seq2
//	record       struct or string-keyed map
//	variant      string or fmt.Stringer equal to the tag, a type named as the
//	             tag, a pointer for Some and None, or a {Tag, Value} struct
//	anything     Value, or a Marshaler and Unmarshaler
//
// A struct field stands for the record field named by its `quint:"name"` tag,
// or else for the one with its own name, ignoring case and underscores.
// Unexported and promoted fields count; `quint:"-"` hides a field.
package itf
