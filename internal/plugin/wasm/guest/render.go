package guest

import "context"

// Render implements games.Renderer. Like Judge, it uses an instance of its own.
func (p *Problem) Render(_ context.Context, answer []byte) (svg []byte, err error) {
	defer recoverFault(&err)
	in := p.instance()
	defer p.drop(in)
	address, size := in.copyIn(&in.scratch, answer)
	if _, refused := in.call(render, address, size); refused {
		return nil, in.refusal()
	}
	return in.output(), nil
}
