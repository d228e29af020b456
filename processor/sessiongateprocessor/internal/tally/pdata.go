package tally

import (
	"iter"
	"math"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"
)

// Point is a data point of any type.
type Point interface {
	Attributes() pcommon.Map
	Flags() pmetric.DataPointFlags
	StartTimestamp() pcommon.Timestamp
	SetStartTimestamp(pcommon.Timestamp)
	Timestamp() pcommon.Timestamp
	SetTimestamp(pcommon.Timestamp)
}

// distribution is what the two types of histogram point share.
type distribution interface {
	Count() uint64
	SetCount(uint64)
	Sum() float64
	HasSum() bool
	SetSum(float64)
	Min() float64
	HasMin() bool
	SetMin(float64)
	Max() float64
	HasMax() bool
	SetMax(float64)
}

// Points returns the points of a metric.
func Points(metric pmetric.Metric) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		switch metric.Type() {
		case pmetric.MetricTypeGauge:
			each(metric.Gauge().DataPoints().All(), yield)
		case pmetric.MetricTypeSum:
			each(metric.Sum().DataPoints().All(), yield)
		case pmetric.MetricTypeHistogram:
			each(metric.Histogram().DataPoints().All(), yield)
		case pmetric.MetricTypeExponentialHistogram:
			each(metric.ExponentialHistogram().DataPoints().All(), yield)
		case pmetric.MetricTypeSummary:
			each(metric.Summary().DataPoints().All(), yield)
		}
	}
}

func each[P Point](points iter.Seq2[int, P], yield func(Point) bool) {
	for _, point := range points {
		if !yield(point) {
			return
		}
	}
}

// Read sets v to what the point measured, reusing v's memory. It returns false for a point that would spoil a total:
// one that is not finite, has malformed buckets, or is negative though monotonic.
func (v *Value) Read(point Point, monotonic bool) bool {
	v.reset()
	valid := true
	switch p := point.(type) {
	case pmetric.NumberDataPoint:
		v.whole, v.fraction = p.IntValue(), p.DoubleValue()
		v.isDouble = p.ValueType() == pmetric.NumberDataPointValueTypeDouble
		valid = !monotonic || v.number() >= 0
	case pmetric.SummaryDataPoint:
		v.count, v.fraction = p.Count(), p.Sum()
	case pmetric.HistogramDataPoint:
		v.readDistribution(p)
		valid = v.readExplicit(p)
	case pmetric.ExponentialHistogramDataPoint:
		v.readDistribution(p)
		valid = v.readExponential(p)
	}
	return valid && finite(v.fraction)
}

func (v *Value) reset() {
	*v = Value{explicit: explicit{v.explicit.bounds[:0], v.explicit.counts[:0]}}
}

func (v *Value) readDistribution(p distribution) {
	v.count, v.fraction, v.lacksSum = p.Count(), p.Sum(), !p.HasSum()
	v.min, v.hasMin = p.Min(), p.HasMin() && finite(p.Min())
	v.max, v.hasMax = p.Max(), p.HasMax() && finite(p.Max())
}

func (v *Value) readExplicit(p pmetric.HistogramDataPoint) bool {
	e := &v.explicit
	if p.BucketCounts().Len() == 0 {
		e.counts = append(e.counts, v.count)
		return true
	}
	for _, bound := range p.ExplicitBounds().All() {
		e.bounds = append(e.bounds, bound)
	}
	for _, count := range p.BucketCounts().All() {
		e.counts = append(e.counts, count)
	}
	return e.valid()
}

func (v *Value) readExponential(p pmetric.ExponentialHistogramDataPoint) bool {
	e := &exponential{scale: int(p.Scale()), zeroThreshold: p.ZeroThreshold(), zeroCount: p.ZeroCount()}
	for i, buckets := range sidesOf(p) {
		e.sides[i] = side{int(buckets.Offset()), buckets.BucketCounts().AsRaw()}
		e.sides[i].trim()
	}
	if !e.valid() {
		return false
	}
	align(e, &exponential{scale: e.scale, zeroThreshold: e.zeroThreshold}) // applies the limit on buckets
	v.exponential = e
	return true
}

// AppendTo adds a point that holds v to a metric of the type that v was read from.
func (v *Value) AppendTo(metric pmetric.Metric) Point {
	switch metric.Type() {
	case pmetric.MetricTypeHistogram:
		p := metric.Histogram().DataPoints().AppendEmpty()
		v.writeDistribution(p)
		p.ExplicitBounds().FromRaw(v.explicit.bounds)
		p.BucketCounts().FromRaw(v.explicit.counts)
		return p
	case pmetric.MetricTypeExponentialHistogram:
		p := metric.ExponentialHistogram().DataPoints().AppendEmpty()
		v.writeDistribution(p)
		v.exponential.write(p)
		return p
	case pmetric.MetricTypeSummary:
		p := metric.Summary().DataPoints().AppendEmpty()
		p.SetCount(v.count)
		p.SetSum(v.fraction)
		return p
	case pmetric.MetricTypeGauge:
		return v.appendNumber(metric.Gauge().DataPoints())
	default:
		return v.appendNumber(metric.Sum().DataPoints())
	}
}

func (v *Value) appendNumber(points pmetric.NumberDataPointSlice) Point {
	p := points.AppendEmpty()
	if v.isDouble {
		p.SetDoubleValue(v.number())
	} else {
		p.SetIntValue(v.whole)
	}
	return p
}

func (v *Value) writeDistribution(p distribution) {
	p.SetCount(v.count)
	if !v.lacksSum {
		p.SetSum(v.fraction)
	}
	if v.hasMin {
		p.SetMin(v.min)
	}
	if v.hasMax {
		p.SetMax(v.max)
	}
}

func (e *exponential) write(p pmetric.ExponentialHistogramDataPoint) {
	p.SetScale(int32(e.scale))
	p.SetZeroThreshold(e.zeroThreshold)
	p.SetZeroCount(e.zeroCount)
	for i, buckets := range sidesOf(p) {
		buckets.SetOffset(int32(e.sides[i].offset))
		buckets.BucketCounts().FromRaw(e.sides[i].counts)
	}
}

func sidesOf(p pmetric.ExponentialHistogramDataPoint) [2]pmetric.ExponentialHistogramDataPointBuckets {
	return [...]pmetric.ExponentialHistogramDataPointBuckets{p.Positive(), p.Negative()}
}

func finite(f float64) bool {
	return !math.IsNaN(f) && !math.IsInf(f, 0)
}
