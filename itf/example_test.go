package itf_test

import (
	"fmt"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

func ExampleReadFile() {
	trace, err := itf.ReadFile("../testdata/traces/wallet.itf.json")
	if err != nil {
		panic(err)
	}
	var funds map[string]int
	err = trace.States[0].Decode("funds", &funds)
	fmt.Println(len(trace.States), trace.States[0].Vars)
	fmt.Println(funds, err)
	// Output:
	// 11 { funds: Map("ada" -> 0, "ben" -> 0, "cy" -> 0), refused: 0 }
	// map[ada:0 ben:0 cy:0] <nil>
}

func ExampleMarshal() {
	spec := itf.NewSet(itf.NewInt(2), itf.NewInt(10))
	app, _ := itf.Marshal([]int{10, 2}, spec)
	fmt.Println(app, app.Equal(spec))
	// Output: Set(2, 10) true
}
