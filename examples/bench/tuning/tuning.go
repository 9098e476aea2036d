// Package tuning has the models that a search may be tuned on. Each file has a model with its bugs and
// its driver, and then the application, which holds the name of the bug that is planted in it.
package tuning

import (
	"errors"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/examples/bench"
)

// Models are the tuning models.
var Models = []bench.Model{raftModel, lruModel, storeModel, ledgerModel, brokerModel, leasesModel, serialsModel}

// ErrRefused is what the applications return for a call that their state rules out.
var ErrRefused = errors.New("refused")
