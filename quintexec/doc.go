// Package quintexec finds Quint, runs it and caches the traces it makes. It is
// the only package of the library that starts a process, and it uses nothing
// but Quint's public command line.
//
// A [Runner] has a method for each source of traces. An exit code of 0 is never
// taken as proof: what Quint wrote is checked, and each way of falling short is
// an [Error] that [errors.Is] tells apart.
//
// The environment, which is [Runner.Env] or else the process's, wins over the
// fields of a request:
//
//	QUINT_BACKEND  rust or typescript
//	QUINT_BIN      this Quint and no other
//	QUINT_INSTALL  off forbids installing the pinned version
//	QUINT_CACHE    the folder under which generated traces are kept
package quintexec
