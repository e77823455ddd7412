package gamecheck

import (
	"context"
	"fmt"
	"time"
)

// checkPicture draws the best answer that the strategies and solvers found.
func (p *problem) checkPicture(ctx context.Context, finding *Finding) error {
	if p.bestScore == nil {
		finding.Skipped = true
		finding.Note = "no answer was found, so there is nothing to draw"
		return nil
	}
	start := time.Now()
	picture, err := p.part.RenderWithTimeout(ctx, p.best)
	if err == nil {
		finding.Note = fmt.Sprintf("%.1f KB of SVG in %.2f ms", float64(len(picture))/1024, time.Since(start).Seconds()*1000)
	}
	return err
}
