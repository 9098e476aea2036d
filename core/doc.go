// Package core replays a trace against a running application and compares the
// two at every step. It knows nothing of Ginkgo or Gomega and does no I/O.
//
// A [Driver] says how to start the application, act on it and read it. [Replay]
// returns a [Result], in which a [Divergence] is where application and spec part
// ways. A driver that does not fit the trace is an error instead, and whatever
// would leave a part of the trace unchecked is such an error. A [Run] is the
// same replay for a caller that supplies the steps and takes them one at a time.
package core
