//! Curves drawn in characters. Each has a mark of its own, so colour is never needed.

use super::{Curves, Scale, precise};
use crate::report::{DIM, Line, team_style};

const WIDTH: usize = 64;
const HEIGHT: usize = 17;
/// Every so many rows has a label.
const LABEL_EVERY: usize = 4;
const MARKS: [&str; 8] = ["*", "o", "+", "x", "#", "=", "@", "%"];

fn extent(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

pub(super) fn draw(curves: &Curves) -> Vec<Line> {
    let shown = &curves.series[..curves.series.len().min(MARKS.len())];
    let points = || shown.iter().flat_map(|series| &series.points);
    let [left, right] = extent(points().map(|(x, _)| *x));
    let [bottom, top] = if curves.scale == Scale::Rate { [0.0, 1.0] } else { extent(points().map(|(_, y)| y.value)) };
    if left >= right {
        return Vec::new();
    }
    let row_of = |y: f64| (((top - y) / (top - bottom) * (HEIGHT - 1) as f64).round() as usize).min(HEIGHT - 1);
    let mut grid = vec![vec![Line::from(" "); WIDTH]; HEIGHT];
    curves.marks.iter().for_each(|&mark| grid[row_of(mark)].fill(Line::styled(DIM, "┄")));
    for (index, series) in shown.iter().enumerate().rev() {
        for (column, x) in (0..WIDTH).map(|step| left + (right - left) * (step as f64 / (WIDTH - 1) as f64)).enumerate()
        {
            let after = series.points.partition_point(|(own, _)| *own < x.min(right)).max(1);
            if let Some(&[(x0, y0), (x1, y1)]) = series.points.get(after - 1..=after) {
                let y = y0.value + (y1.value - y0.value) * ((x - x0) / (x1 - x0).max(f64::MIN_POSITIVE)).min(1.0);
                grid[row_of(y)][column] = Line::styled(team_style(index), MARKS[index]);
            }
        }
    }
    let label = |row: usize| curves.scale.write(top + (bottom - top) * row as f64 / (HEIGHT - 1) as f64);
    let margin = (0..HEIGHT).step_by(LABEL_EVERY).map(|row| label(row).chars().count()).max().unwrap_or_default();
    let line = |(row, cells): (usize, Vec<Line>)| {
        let axis =
            if row % LABEL_EVERY == 0 { format!("{:>margin$} ┤", label(row)) } else { format!("{:margin$} │", "") };
        cells.into_iter().fold(Line::styled(DIM, axis), |line, cell| line + cell)
    };
    let mut lines: Vec<Line> =
        grid.into_iter().take(if top > bottom { HEIGHT } else { 1 }).enumerate().map(line).collect();
    let [first, last] = [left, right].map(precise);
    let between = WIDTH.saturating_sub(first.len() + last.len());
    lines.push(Line::styled(DIM, format!("{:margin$} └{}", "", "─".repeat(WIDTH))));
    lines.push(Line::styled(DIM, format!("{:margin$}  {first}{:^between$}{last}", "", curves.x)));
    if curves.series.len() > 1 {
        let key = shown.iter().enumerate();
        let start = Line::from(" ".repeat(margin));
        let key = key.fold(start, |line, (index, series)| {
            line + "  " + Line::styled(team_style(index), MARKS[index]) + " " + &series.name
        });
        let others = curves.series.len() - shown.len();
        lines.push(key + if others > 0 { format!("  and {others} not drawn") } else { String::new() });
    }
    lines
}
