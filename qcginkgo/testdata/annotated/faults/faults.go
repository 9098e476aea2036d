// Package faults has wrong annotations. A fault in a directive stops every scan
// of its package under that prefix, so each has a prefix of its own.
package faults

// App has one fault for each prefix.
type App struct {
	a int `twice:"n"`
	b int `malformed: "n"`
	c int `path:"n,omitempty"`
	d int `fields:"n"`
	e int `fields:"n"`
}

//misspelt:acton add
func (*App) Misspelt() {}

// spaced:action add
func (*App) Spaced() {}

//unexported:action add
func (*App) hidden() {}

//detached:action add

func (*App) Detached() {}

//actions:action add
//inits:init
//halts:halt
//pointer:action add
func (*App) First() {}

//actions:action sub,add
//inits:init
//halts:halt
func (*App) Second() {}

//twice:state n
//stars:state *
func (*App) All() map[string]int { return nil }

//stars:state *
func (*App) More() map[string]int { return nil }

//reader:state n
//picks:action add picks=a,b
//want:action add want=error
//returns:action add returns=n
//halt:halt
func (*App) Takes(n int) {}

// Deep, Middle and Shallow give Hiding two methods called Add.
type (
	Deep    struct{}
	Middle  struct{ Deep }
	Shallow struct{}
	Hiding  struct {
		Middle
		Shallow
	}
)

//quint:action add
func (Deep) Add(by int) {}

func (Shallow) Add(other int) {}

// Tally has a tag and no directive.
type Tally struct {
	N int `quint:"n"`
}
