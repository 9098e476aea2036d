package quintexec

import "github.com/quintconnectginkgo/quint-connect-ginkgo/quintexec/ir"

// Resumable returns a Steerer whose scripts may also go on from a state that an
// earlier script reached, and the ways through its spec. The first move of each
// script must pin the route of one of their Starts, or of Resume.
func (st *Steerer) Resumable() (*Steerer, *ir.Ways, error) {
	spec, ways, err := st.spec.Resumable()
	if err != nil {
		return nil, nil, st.session.unsteerable(err)
	}
	resumable := *st
	resumable.spec = spec
	return &resumable, ways, nil
}
