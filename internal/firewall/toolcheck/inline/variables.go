package inline

import "github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"

// assign reads the value of a variable, or what a loop takes it from.
func (r *reader) assign(variable string, loops bool) {
	r.listed = nil
	value := r.expression()
	if r.lists[variable] = r.listed; loops && len(r.listed) > 1 {
		value, r.lists[variable] = r.item(r.listed), nil
	}
	r.variables[variable], r.program.Assigned = value, append(r.program.Assigned, value)
	if variable == "cwd" {
		r.program.Calls = append(r.program.Calls, Call{Name: "chdir", Args: []string{value}})
	}
}

func (r *reader) item(list []string) string {
	r.turns = max(r.turns, len(list))
	return list[min(r.turn, len(list)-1)]
}

// acceptLoopSource reads the "in" of "for name in", and the "of" of "const name of".
func (r *reader) acceptLoopSource() bool {
	if r.next < 2 || r.peek().kind != name {
		return false
	}
	found := words.List("for-in const-of let-of var-of").Has(r.tokens[r.next-2].text + "-" + r.peek().text)
	if found {
		r.next++
	}
	return found
}

// bindParameter gives an item to the function that follows, as in "(name => ...)".
func (r *reader) bindParameter(list []string) {
	at := r.next
	for at < r.next+4 && (r.program.at(at).is("(") || r.program.at(at) == token{name, "function"}) {
		at++
	}
	if parameter := r.program.at(at); parameter.kind == name && len(list) > 0 {
		r.variables[parameter.text] = r.item(list)
	}
}
