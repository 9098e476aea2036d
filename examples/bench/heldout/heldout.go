// Package heldout has the models that no search may be tuned on. Whoever works on a search leaves it unread.
package heldout

import "github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"

// Models are the held-out models.
var Models = []bench.Model{first, second}
