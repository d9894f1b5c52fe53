//! The ratios to the peers as bars on a logarithmic axis.

pub struct Bar {
    pub work: &'static str,
    pub rival: &'static str,
    pub ratio: f64,
}

const TICKS: [f64; 9] = [0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0, 200.0];
const TOP: usize = 52;
const ROW: usize = 38;

fn x(ratio: f64) -> f64 {
    300.0 + 175.0 * ratio.clamp(0.45, 300.0).log10()
}

pub fn svg(bars: &[Bar]) -> String {
    let bottom = TOP + ROW * bars.len();
    let mut parts = vec![format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="800" height="{0}" viewBox="0 0 800 {0}" font-family="sans-serif" font-size="13" fill="#222">
<rect width="800" height="{0}" fill="#fff"/>
<text x="400" y="28" font-size="17" text-anchor="middle">How many times as fast as the peer, on one thread</text>"##,
        bottom + 34
    )];
    for tick in TICKS {
        let (x, colour) = (x(tick), if tick == 1.0 { "#222" } else { "#ddd" });
        parts.push(format!(
            r#"<line x1="{x:.1}" y1="{TOP}" x2="{x:.1}" y2="{bottom}" stroke="{colour}"/>
<text x="{x:.1}" y="{}" text-anchor="middle">{tick}</text>"#,
            bottom + 18
        ));
    }
    for (row, Bar { work, rival, ratio }) in bars.iter().enumerate() {
        let (left, right) = (x(ratio.min(1.0)), x(ratio.max(1.0)));
        let decimals = usize::from(*ratio < 10.0);
        parts.push(format!(
            r##"<g transform="translate(0 {})">
<text x="236" y="17" text-anchor="end">{work}</text>
<text x="236" y="31" text-anchor="end" font-size="11" fill="#666">{rival}</text>
<rect x="{left:.1}" y="8" width="{:.1}" height="22" fill="#c8552d"/>
<text x="{:.1}" y="24" font-weight="bold">{ratio:.decimals$}×</text>
</g>"##,
            TOP + ROW * row,
            right - left,
            right + 6.0,
        ));
    }
    parts.join("\n") + "\n</svg>\n"
}
