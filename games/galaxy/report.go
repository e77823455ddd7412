package galaxy

import (
	"crypto/sha256"
	"fmt"
	"strconv"
)

// A reporter writes the contest command's output lines, and reuses its buffers.
type reporter struct {
	line []byte
	// hashed is the buffer for the input of a digest.
	hashed []byte
}

func (out *reporter) describe(q query, r result) error {
	out.line = append(out.line[:0], '{')
	if q.Seq != nil {
		out.printf(`"seq":%s,`, q.Seq)
	}
	if q.Step != nil {
		out.printf(`"step":%s,`, q.Step)
	}
	if q.Start != nil {
		out.printf(`"start":%s,`, q.state)
	}
	out.printf(`"event":%s,"flag":%d,"state":%s,`, q.event, r.flag, r.state)
	if r.isRequest() {
		out.printf(`"send":%s,`, r.data)
	} else if err := out.describeImages(r.data); err != nil {
		return err
	}
	out.hashed = modulate(out.hashed[:0], r.whole())
	out.printf(`"result_sha256":"%x"}`+"\n", sha256.Sum256(out.hashed))
	return nil
}

func (out *reporter) describeImages(data *datum) error {
	images, err := imagesIn(data)
	out.printf(`"images":[`)
	for i, im := range images {
		if i > 0 {
			out.printf(",")
		}
		box := "null"
		if len(im.points) > 0 {
			low, high := im.box()
			box = fmt.Sprintf("[%d,%d,%d,%d]", low.x, low.y, high.x, high.y)
		}
		out.hashed = out.hashed[:0]
		for _, p := range im.points {
			out.hashed = append(strconv.AppendInt(out.hashed, p.x, 10), ',')
			out.hashed = append(strconv.AppendInt(out.hashed, p.y, 10), '\n')
		}
		digest := sha256.Sum256(out.hashed)
		out.printf(`{"points":%d,"distinct":%d,"box":%s,"digest":"%x"}`, im.listed, len(im.points), box, digest[:8])
	}
	out.printf("],")
	return err
}

func (out *reporter) printf(format string, args ...any) {
	out.line = fmt.Appendf(out.line, format, args...)
}
