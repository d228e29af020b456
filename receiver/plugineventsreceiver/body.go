package plugineventsreceiver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/airlock-otel/airlock/receiver/plugineventsreceiver/internal/payload"
)

// Bodies past largeBody take turns, which bounds memory without making ordinary hooks wait.
const (
	largeBody      = 1 << 20
	maxLargeBodies = 2
)

var errUnreadable = errors.New("the body was cut off or could not be decompressed")

// body is a request's JSON. With a fault it holds what came before that.
type body struct {
	value    any
	fault    error
	tooLarge bool
}

// readBody reads and parses the request. The caller calls release when it is done with the content.
func (a *api) readBody(r *http.Request) (_ body, release func()) {
	release = func() {}
	var text bytes.Buffer
	text.Grow(int(min(max(r.ContentLength, 0), largeBody)) + bytes.MinRead)
	_, err := text.ReadFrom(io.LimitReader(r.Body, largeBody))
	if err == nil && text.Len() == largeBody {
		select {
		case a.largeBodies <- struct{}{}:
			release = func() { <-a.largeBodies }
			_, err = text.ReadFrom(r.Body)
		case <-r.Context().Done():
			err = r.Context().Err()
		}
	}
	if limit, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		value, _ := payload.Parse(text.Bytes()[:min(text.Len(), largeBody)])
		return body{value, fmt.Errorf("the body is larger than %d bytes", limit.Limit), true}, release
	}
	if err != nil {
		return body{fault: errUnreadable}, release
	}
	value, err := payload.Parse(text.Bytes())
	return body{value, err, errors.Is(err, payload.ErrTooComplex)}, release
}

func (a *api) refuseBody(w http.ResponseWriter, r *http.Request, refused body) {
	if refused.tooLarge {
		a.refuse(w, r, http.StatusRequestEntityTooLarge, "too_large", refused.fault.Error())
	} else {
		a.refuse(w, r, http.StatusBadRequest, "malformed", refused.fault.Error())
	}
}
