package conform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/text/plural"
)

const (
	scenesPerProblem = 4
	maxInputs        = 256
)

// A sceneView is all that a scene shows.
type sceneView struct {
	frame    games.Frame
	controls string
	answer   []byte
	result   result
}

func sceneViewOf(scene games.Scene) sceneView {
	s := sceneView{controls: fmt.Sprint(scene.Controls()), answer: bytes.Clone(scene.Answer()), result: resultOf(scene.Score())}
	scene.Draw(&s.frame)
	s.frame.Cells = slices.Clone(s.frame.Cells)
	s.frame.Shapes = slices.Clone(s.frame.Shapes)
	s.frame.Facts = slices.Clone(s.frame.Facts)
	s.frame.Panel = slices.Clone(s.frame.Panel)
	for i, row := range s.frame.Panel {
		s.frame.Panel[i] = slices.Clone(row)
	}
	return s
}

func (s sceneView) compare(want sceneView) error {
	switch {
	case !bytes.Equal(s.answer, want.answer):
		return fmt.Errorf("its Answer is %.200q, not %.200q", s.answer, want.answer)
	case s.result != want.result:
		return fmt.Errorf("it has %v, not %v", s.result, want.result)
	case s.controls != want.controls:
		return fmt.Errorf("its Controls are %s, not %s", s.controls, want.controls)
	case !sameFrame(&s.frame, &want.frame):
		return errors.New("it draws another frame")
	}
	return nil
}

// A sceneCheck checks a problem's scenes against the contract.
type sceneCheck struct {
	info   games.Info
	legend games.Legend
	// first makes the scenes, and second is another load of the problem.
	first, second games.Problem
	// reused is drawn on again and again, as a viewer's frame is.
	reused games.Frame
}

// checkScenes also replays a solution, unless that is nil.
func checkScenes(ctx context.Context, info games.Info, problems [2]games.Problem, found *solution) error {
	c := sceneCheck{info: info, first: problems[0], second: problems[1], legend: problems[0].(games.Visible).Legend()}
	if err := checkLegend(c.legend); err != nil {
		return fmt.Errorf("the legend: %w", err)
	}
	if !reflect.DeepEqual(c.legend, c.second.(games.Visible).Legend()) {
		return errors.New("the legend differs on a second load of the problem")
	}
	for seed := range uint64(scenesPerProblem) {
		if err := c.playAtRandom(ctx, rand.New(rand.NewPCG(seed, 0))); err != nil {
			return fmt.Errorf("scenes: %w", err)
		}
	}
	if found == nil {
		return nil
	}
	scene, err := c.replay(found.answer)
	if err == nil && resultOf(scene.Score()) != (result{found.score, true}) {
		err = fmt.Errorf("the Inputs of %.200q lead to %v, not score %d", found.answer, resultOf(scene.Score()), found.score)
	}
	if err != nil {
		return fmt.Errorf("replaying a search's answer: %w", err)
	}
	return nil
}

func (c *sceneCheck) playAtRandom(ctx context.Context, random *rand.Rand) error {
	scene := c.first.(games.Visible).NewScene()
	for step := 0; ctx.Err() == nil; step++ {
		controls := scene.Controls()
		last := len(controls) == 0 || step == maxInputs
		err := errors.Join(checkControls(controls), c.checkDrawing(scene))
		if err == nil && (step < denseSteps || step%sparseStride == 0 || last) {
			err = c.checkAnswer(ctx, sceneViewOf(scene))
		}
		if err == nil && !last {
			scene, err = playWithClones(scene, controls[random.IntN(len(controls))].Input, random.IntN(2) == 0)
		}
		if err != nil {
			return fmt.Errorf("after %s: %w", plural.Of(step, "input"), err)
		}
		if last {
			break
		}
	}
	return ctx.Err()
}

func (c *sceneCheck) checkDrawing(scene games.Scene) error {
	var fresh games.Frame
	scene.Draw(&fresh)
	if err := checkFrame(c.legend, &fresh); err != nil {
		return err
	}
	scene.Draw(&c.reused)
	if !sameFrame(&fresh, &c.reused) {
		return errors.New("a call of Draw does not replace all that the frame held")
	}
	return nil
}

// playWithClones makes an input in a scene and in a clone of it, and returns either.
func playWithClones(scene games.Scene, input games.Input, keepClone bool) (games.Scene, error) {
	before := sceneViewOf(scene)
	clone := scene.Clone()
	secondClone := scene.Clone()
	if err := sceneViewOf(clone).compare(before); err != nil {
		return nil, fmt.Errorf("a clone differs: %w", err)
	}
	refusal := clone.Play(input)
	if refusal != nil && !errors.Is(refusal, games.ErrInvalid) {
		return nil, fmt.Errorf("input %d is refused with an error not made by games.Invalid: %w", input, refusal)
	}
	if err := sceneViewOf(scene).compare(before); err != nil {
		return nil, fmt.Errorf("playing in a clone changed the original: %w", err)
	}
	after := sceneViewOf(clone)
	if err := after.compare(before); refusal != nil && err != nil {
		return nil, fmt.Errorf("input %d is refused, but changes the scene: %w", input, err)
	}
	_ = scene.Play(input) // The comparison below finds any difference.
	if err := after.compare(sceneViewOf(scene)); err != nil {
		return nil, fmt.Errorf("a clone takes input %d differently: %w", input, err)
	}
	if err := sceneViewOf(secondClone).compare(before); err != nil {
		return nil, fmt.Errorf("playing in the original changed a clone: %w", err)
	}
	if keepClone {
		return clone, nil
	}
	return scene, nil
}

func (c *sceneCheck) checkAnswer(ctx context.Context, now sceneView) error {
	if err := checkClaim(ctx, c.first, now.answer, "scene", now.result); err != nil {
		return err
	}
	again, err := c.replay(now.answer)
	if err != nil {
		return err
	}
	if err := sceneViewOf(again).compare(now); err != nil {
		return fmt.Errorf("the Inputs of the scene's Answer lead to another scene: %w", err)
	}
	if ability.Of(c.second).Playable {
		if _, err := c.second.(games.Playable).NewSimulator(c.info.DefaultWeights()).Trace(now.answer); err != nil {
			return fmt.Errorf("a call of Trace refuses the scene's Answer %.200q: %w", now.answer, err)
		}
	}
	return nil
}

func (c *sceneCheck) replay(answer []byte) (games.Scene, error) {
	visible := c.second.(games.Visible)
	inputs, err := visible.Inputs(answer)
	if err != nil {
		return nil, fmt.Errorf("a call of Inputs refuses %.200q: %w", answer, err)
	}
	scene := visible.NewScene()
	for i, input := range inputs {
		if err := scene.Play(input); err != nil {
			return nil, fmt.Errorf("a call of Play refuses input %d of %.200q: %w", i+1, answer, err)
		}
	}
	return scene, nil
}
