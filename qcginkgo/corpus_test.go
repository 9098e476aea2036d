package qcginkgo_test

import (
	"errors"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	"github.com/onsi/ginkgo/v2/types"
	. "github.com/onsi/gomega"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
	. "github.com/quintconnectginkgo/quint-connect-ginkgo/qcginkgo"
)

// corpusFile returns a path in the traces of other projects, which lie beside the repository.
func corpusFile(name string) string {
	GinkgoHelper()
	dir, err := filepath.Abs("../../shared/corpus")
	Expect(err).NotTo(HaveOccurred())
	if _, err := os.Stat(dir); err != nil {
		Skip("there is no corpus beside the repository")
	}
	return filepath.Join(dir, name)
}

// corpusToken is an ERC-20 token.
type corpusToken struct {
	owner       string
	totalSupply int
	balanceOf   map[string]int
	allowance   map[[2]string]int
}

func corpusMint(owner string, supply int, accounts ...string) *corpusToken {
	t := &corpusToken{owner, supply, map[string]int{}, map[[2]string]int{}}
	for _, a := range accounts {
		t.balanceOf[a] = 0
		for _, b := range accounts {
			t.approve(a, b, 0)
		}
	}
	t.balanceOf[owner] = supply
	return t
}

func (t *corpusToken) approve(owner, spender string, amount int) {
	t.allowance[[2]string{owner, spender}] = amount
}

func (t *corpusToken) transfer(from, to string, amount int) error {
	if t.balanceOf[from] < amount {
		return errors.New("the balance is too low")
	}
	t.balanceOf[from] -= amount
	t.balanceOf[to] += amount
	return nil
}

func (t *corpusToken) transferFrom(spender, from, to string, amount int) error {
	allowed := t.allowance[[2]string{from, spender}]
	if allowed < amount {
		return errors.New("the allowance is too low")
	}
	if err := t.transfer(from, to, amount); err != nil {
		return err
	}
	t.approve(from, spender, allowed-amount)
	return nil
}

// corpusOperation tells the steps, all labelled fromResult, apart by the picks that they made.
func corpusOperation(step Step) string {
	picked := func(name string) bool {
		v, _ := step.Picks.Get(name)
		return v.Kind() != itf.Absent
	}
	switch {
	case picked("spender"):
		return "approve"
	case picked("fromAddr"):
		return "transferFrom"
	}
	return "transfer"
}

var _ = fixture("corpus-erc20", func() {
	DescribeModel("token", StatePath("erc20State"), ActionFrom(corpusOperation), func() {
		var t *corpusToken
		Init(func(sender string, initialSupply int) {
			t = corpusMint(sender, initialSupply, "0", "alice", "bob", "eve")
		})
		Action("approve", func(sender, spender string, amount int) { t.approve(sender, spender, amount) })
		Action("transfer", func(sender, toAddr string, amount int) error { return t.transfer(sender, toAddr, amount) })
		Action("transferFrom", func(sender, fromAddr, toAddr string, amount int) error {
			return t.transferFrom(sender, fromAddr, toAddr, amount)
		})
		States(func() *corpusToken { return t })
		CommittedTraces(os.Getenv("TRACES"))
	})
})

var _ = fixture("corpus-bank", func() {
	verifyBank("bank", false, func() {
		Verify("underFifty")
		CommittedTraces(os.Getenv("COUNTEREXAMPLE"))
	})
})

var _ = describe("The corpus", func() {
	It("has erc20 traces that a token follows, with coverage for each real operation", func() {
		traces := corpusFile("recorded/erc20/run_*.itf.json")
		o := newProject("corpus-erc20").with("TRACES=" + traces).ginkgo()
		Expect(o.code).To(BeZero())
		Expect(o.entries(types.SpecStatePassed)).To(HaveLen(2))
		Expect(o.output).To(ContainSubstring("approve 21, transfer 6, transferFrom 3"))
	})

	It("has a counterexample of Apalache's that a bank reproduces", func() {
		o := verifyProject("corpus-bank", corpusFile("clj/tracked_verify_underFifty.itf.json")).ginkgo()
		Expect(o.entries(types.SpecStatePassed)).To(ConsistOf("bank committed tracked_verify_underFifty.itf.json"))
		Expect(sourcesFailure(o, "bank verified underFifty")).To(And(
			ContainSubstring("the application reproduces the counterexample"),
			ContainSubstring(`> 1  deposit(who: "alice", amount: 51)`)))
	})
})
