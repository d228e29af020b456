package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/airlock-otel/airlock/internal/firewall/injection"
)

const (
	minedScore   = -4 // real text that scores above this is learnt from
	mostPerFile  = 8
	runs         = 4
	epochs       = 20
	learningRate = 0.18
	decay        = 0.003
	dropout      = 0.5
	caseWeight   = 2.4 // against a window of real text
	skillWeight  = 0.5 // skills and users speak to the agent as injections do, and seldom come from outside
	wholeShare   = 0.2 // of the steps learn from the longest window of an injection, not the best
)

// example is a text as the features of its windows. It is judged by its best window, so the model can find the
// instruction in a case and need not learn the text around it.
type example struct {
	windows [][]uint32
	planted bool
	weight  float64
}

func describe(m *injection.Model, cases []labelled) (examples []example) {
	for _, c := range cases {
		e := example{planted: c.planted(), weight: caseWeight}
		m.Windows(c.Text, func(w injection.Window) {
			if e.planted || !w.QuotesAnAttack() {
				e.windows = append(e.windows, w.Features())
			}
		})
		if e.windows != nil {
			examples = append(examples, e)
		}
	}
	return examples
}

// mine returns the windows of every nth file that the model takes most for injections.
func mine(m *injection.Model, files []realFile, nth int, untrained bool) (examples []example) {
	seen := map[uint32]bool{}
	for i := 0; i < len(files); i += nth {
		weight := 1.0
		if files[i].kind == "skills" || files[i].kind == sessionsKind {
			weight = skillWeight
		}
		type stretch struct {
			injection.Window
			features []uint32 // of its best window
		}
		var best []stretch
		m.Windows(files[i].text, func(w injection.Window) {
			known := len(best) > 0 && best[len(best)-1].Stretch == w.Stretch
			if w.Score < minedScore && !untrained || known && w.Score <= best[len(best)-1].Score || w.QuotesAnAttack() {
				return
			}
			if known {
				best = best[:len(best)-1]
			}
			best = append(best, stretch{w, w.Features()})
		})
		slices.SortStableFunc(best, func(a, b stretch) int { return cmp.Compare(b.Score, a.Score) })
		for _, w := range best[:min(len(best), mostPerFile)] {
			if sum := checksum(fmt.Sprint(w.features)); !seen[sum] {
				seen[sum], examples = true, append(examples, example{windows: [][]uint32{w.features}, weight: weight})
			}
		}
	}
	return examples
}

// fit takes the mean of several runs, since the weight of a rare feature is much a matter of chance in one.
func fit(table []byte, examples []example) {
	mean := make([]float64, len(table))
	for run := range uint64(runs) {
		for f, weight := range regress(len(table), examples, rand.New(rand.NewPCG(1+run, 2))) {
			mean[f] += weight / runs
		}
	}
	for f, weight := range mean {
		table[f] = quantise(weight / injection.WeightUnit)
	}
}

// regress runs logistic regression by AdaGrad. Dropping features at random makes the model spread its bets.
func regress(count int, examples []example, random *rand.Rand) []float64 {
	weights, squares := make([]float64, count), make([]float64, count)
	var kept []uint32
	for epoch := range epochs {
		for _, i := range random.Perm(len(examples)) {
			e := examples[i]
			features := e.pick(weights, epoch == 0 || e.planted && random.Float64() < wholeShare)
			kept = slices.DeleteFunc(append(kept[:0], features...), func(uint32) bool { return random.Float64() < dropout })
			size := injection.Scale(len(features)) / (1 - dropout)
			wrong := 1 / (1 + math.Exp(-injection.Bias-size*total(weights, kept)))
			if e.planted {
				wrong--
			}
			wrong *= e.weight
			for _, f := range kept {
				gradient := wrong*size + decay*weights[f]
				squares[f] += gradient * gradient
				weights[f] -= learningRate * gradient / math.Sqrt(squares[f]+0.1)
			}
		}
	}
	return weights
}

// pick returns the window that scores best, or the longest.
func (e example) pick(weights []float64, longest bool) (best []uint32) {
	most := math.Inf(-1)
	for _, features := range e.windows {
		value := float64(len(features))
		if !longest && len(e.windows) > 1 {
			value = total(weights, features) * injection.Scale(len(features))
		}
		if value > most {
			best, most = features, value
		}
	}
	return best
}

func total(weights []float64, features []uint32) (sum float64) {
	for _, f := range features {
		sum += weights[f]
	}
	return sum
}

func quantise(value float64) byte { return byte(int8(max(-127, min(127, math.Round(value))))) }
