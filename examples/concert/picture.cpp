// A picture of the stage and of the audience near it. Each instrument has a colour, and a silent musician is faint.
#include "evofarm.h"
#include "rules.h"

// SVG counts y downwards.
static void draw_disc(Point at, double radius) { evo_printf("<circle cx='%.1f' cy='%.1f' r='%.1f'/>", at.x, -at.y, radius); }

void evo_render(const char *text, size_t) {
  Answer answer;
  if (!answer.read(text)) return;
  const Point low = problem.low - Point{spacing, spacing}, high = problem.high + Point{spacing, spacing}, size = high - low;
  const double margin = std::max(60.0, std::max(size.x, size.y) / 4);
  evo_printf("<svg xmlns='http://www.w3.org/2000/svg' viewBox='%.1f %.1f %.1f %.1f'>", low.x - margin, -high.y - margin, size.x + 2 * margin,
             size.y + 2 * margin);
  evo_printf("<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='#f1e7d0'/><g fill='#b8bfc4'>", low.x, -high.y, size.x, size.y);
  for (const Disc &pillar : problem.pillars) draw_disc(pillar.centre, pillar.radius);
  evo_printf("</g><g fill='#444'>");
  for (Point attendee : problem.attendees) draw_disc(attendee, margin / 40);
  evo_printf("</g>");
  for (size_t k = 0; k < answer.places.size(); k++) {
    evo_printf("<g fill='hsl(%d,70%%,45%%)' opacity='%.1f'>", problem.instruments[k] * 137 % 360, answer.volumes[k] > 0 ? 1 : 0.3);
    draw_disc(answer.places[k], musician_radius);
    evo_printf("</g>");
  }
  evo_printf("</svg>");
}
