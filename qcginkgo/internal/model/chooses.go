package model

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/quintconnectginkgo/quint-connect-ginkgo/itf"
)

// CheckChosen refuses names that cannot be those of a handler's choices.
func CheckChosen(picks []string) error {
	if len(picks) == 0 || slices.Contains(picks, "") {
		return errors.New("it needs the name of each pick that the application makes")
	}
	for i, pick := range picks {
		if hasName(picks[:i], pick) {
			return fmt.Errorf("it names %s twice", pick)
		}
	}
	return nil
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return itf.SameName(other, name) })
}

// checkChoices refuses a function that does not return just what it is said to choose.
func checkChoices(b *bound, settings Settings) error {
	chosen := settings.Chooses
	if chosen == nil {
		return nil
	}
	for _, pick := range chosen {
		if hasName(b.picks(), pick) {
			return fmt.Errorf("The function both takes %s and chooses it. Remove the parameter.", pick)
		}
	}
	values, _ := countResults(b.typ)
	isValueAndOK := len(chosen) == 1 && values == 2 && b.typ.Out(1) == reflect.TypeFor[bool]()
	switch {
	case values != len(chosen) && !isValueAndOK:
		return fmt.Errorf("The choices are %q, and the function is a %s. "+
			"Return a value for each, or a nil pointer if it is not made.", chosen, b.typ)
	case settings.Compare != nil:
		return errors.New("The result is a choice, which the spec judges. Remove CompareWith.")
	}
	return nil
}
