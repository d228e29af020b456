package contentstripprocessor

import "go.opentelemetry.io/collector/pdata/pcommon"

// slice is any of pdata's slices of resources, scopes or records.
type slice[E any] interface {
	Len() int
	AppendEmpty() E
	RemoveIf(func(E) bool)
}

// split has divide move a part of each group in from to a new group in to. Groups that end up empty are removed.
func split[G comparable, S slice[G]](from, to S, divide func(group, newGroup G) (left, taken int)) S {
	empty := map[G]bool{}
	from.RemoveIf(func(group G) bool {
		newGroup := to.AppendEmpty()
		left, taken := divide(group, newGroup)
		empty[newGroup] = taken == 0
		return left == 0
	})
	to.RemoveIf(func(group G) bool { return empty[group] })
	return to
}

func moveUnless[R interface{ MoveTo(R) }, S slice[R]](from, to S, stays func(R) bool) (left, taken int) {
	from.RemoveIf(func(record R) bool {
		if stays(record) {
			return false
		}
		record.MoveTo(to.AppendEmpty())
		return true
	})
	return from.Len(), to.Len()
}

type withSchema interface {
	SchemaUrl() string
	SetSchemaUrl(string)
}

func copyResource[G interface {
	withSchema
	Resource() pcommon.Resource
}](from, to G) {
	from.Resource().CopyTo(to.Resource())
	to.SetSchemaUrl(from.SchemaUrl())
}

func copyScope[G interface {
	withSchema
	Scope() pcommon.InstrumentationScope
}](from, to G) {
	from.Scope().CopyTo(to.Scope())
	to.SetSchemaUrl(from.SchemaUrl())
}
