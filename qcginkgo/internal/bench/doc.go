// Package bench has no code but its tests: drivers for the two benchmark specs,
// and the benchmarks that time them beside the bare Quint commands.
package bench
