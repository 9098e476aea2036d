package bucket

import . "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"

var _ = DescribeModel("bucket", Spec("testdata/bucket.qnt"), func() {
	var b Bucket
	Scan(func() *Bucket { return &b })
	GeneratedTraces(50)
	CommittedTraces("testdata/traces/*.itf.json")
})
