//! Several named curves with error bars, over a logarithmic axis, as SVG.

use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::plot::{self, FONT, PlotError};

const PANEL_HEIGHT: u32 = 380;
const LEGEND_WIDTH: u32 = 170;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, and a grey.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(140, 140, 140),
];

pub(crate) struct Curve {
    pub(crate) name: String,
    /// As `(x, y, error of y)`, with `x` above zero.
    pub(crate) points: Vec<(f64, f64, f64)>,
}

pub(crate) struct Comparison {
    pub(crate) title: String,
    pub(crate) x_label: &'static str,
    pub(crate) y_label: &'static str,
    /// Whether the vertical axis is logarithmic too.
    pub(crate) is_log_y: bool,
    pub(crate) curves: Vec<Curve>,
}

/// Draws the comparisons one above another. Curves of one name have one colour.
pub(crate) fn svg(panels: &[Comparison]) -> Result<String, PlotError> {
    let mut names = Vec::new();
    for curve in panels.iter().flat_map(|panel| &panel.curves) {
        if !names.contains(&&curve.name) {
            names.push(&curve.name);
        }
    }
    plot::sheet(panels, PANEL_HEIGHT, |panel, area| panel.draw(area, &names))
}

impl Comparison {
    fn draw(
        &self,
        area: &DrawingArea<SVGBackend<'_>, Shift>,
        names: &[&String],
    ) -> Result<(), PlotError> {
        let points = || self.curves.iter().flat_map(|curve| &curve.points);
        let left = points().map(|it| it.0).fold(f64::MAX, f64::min);
        let right = points().map(|it| it.0).fold(1.0, f64::max);
        let top = points().map(|it| it.1 + it.2).fold(1e-6, f64::max);
        let least = points()
            .map(|it| it.1)
            .filter(|&y| y > 0.0)
            .fold(top, f64::min);
        match self.is_log_y {
            true => self.draw_over(
                area,
                names,
                left..right,
                (least / 1.5..top * 1.2).log_scale(),
            ),
            false => self.draw_over(area, names, left..right, 0.0..top * 1.05),
        }
    }

    fn draw_over(
        &self,
        area: &DrawingArea<SVGBackend<'_>, Shift>,
        names: &[&String],
        Range {
            start: left,
            end: right,
        }: Range<f64>,
        heights: impl AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    ) -> Result<(), PlotError> {
        let (canvas, legend) = area.split_horizontally(area.dim_in_pixel().0 - LEGEND_WIDTH);
        let mut chart = ChartBuilder::on(&canvas)
            .caption(&self.title, (FONT, 20))
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(56)
            .build_cartesian_2d((left / 1.2..right * 1.2).log_scale(), heights)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 15))
            .x_label_formatter(&plot::plain_number)
            .y_label_formatter(&plot::plain_number)
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .draw()?;
        for (row, curve) in (0..).zip(&self.curves) {
            let place = names.iter().position(|name| **name == curve.name);
            let ink = COLOURS[place.unwrap_or(0) % COLOURS.len()].stroke_width(2);
            let line = curve.points.iter().map(|&(x, y, _)| (x, y));
            chart.draw_series(LineSeries::new(line, ink))?;
            chart.draw_series(curve.points.iter().map(|&(x, y, error)| {
                ErrorBar::new_vertical(x, (y - error).max(0.0), y, y + error, ink.filled(), 5)
            }))?;
            let y = 64 + 24 * row;
            legend.draw(&PathElement::new([(0, y), (22, y)], ink))?;
            legend.draw(&Text::new(curve.name.as_str(), (30, y - 6), (FONT, 16)))?;
        }
        Ok(())
    }
}
