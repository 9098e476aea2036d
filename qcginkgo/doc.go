// Package qcginkgo describes a model in Ginkgo: a Quint spec, the handlers and
// readers that connect it to an application, and the sources of its traces.
// Each trace becomes one Entry, so focus, labels, timeouts, parallel runs and
// reports work as for any spec.
//
//	var _ = DescribeModel("wallet", Spec("testdata/wallet.qnt"), func() {
//		var w *wallet.Wallet
//
//		Init(func() { w = wallet.New("ada", "ben") })
//		Action("topUp", func(owner string, amount int) error { return w.TopUp(owner, amount) })
//		State("funds", func() map[string]int { return w.Funds() })
//
//		ExploredTraces(100)
//		CommittedTraces("testdata/traces/*.itf.json")
//	})
//
// [Init], [Action], [AfterStep] and [Halt] act on the application, and [State],
// [States] and [IgnoreState] account for its state; [Scan] takes both from
// annotations. [Returns], [CompareWith], [Settle] and [GeneratedIDs] are for
// results, loose comparisons, asynchrony and ids, [Refuses] and [Unless] for calls
// that the spec forbids, [Chooses] for the application's own choices, and [Synctest]
// for blocking calls and time. The sources are [ExploredTraces], [GeneratedTraces],
// [CommittedTraces], [ScriptedRun], [RecordedRuns] and [Verify].
//
// Every name can be dot-imported beside ginkgo and gomega. A mistake in a
// declaration stops the suite before it runs, at the line of the mistake.
//
// The environment wins over options. Besides those of package quintexec:
//
//	QUINT_SEED         the seed, in decimal or hex
//	QUINT_TRACES       the number of traces of every ExploredTraces and GeneratedTraces
//	QUINT_MAX_STEPS    their MaxSteps
//	QUINT_MAX_SAMPLES  the MaxSamples of every GeneratedTraces
//	QUINT_SHRINK       the time allowed for shrinking each cause of failure (30s), or off
package qcginkgo
