//! The lines of an MTL file, and the options of those that name an image.

/// One line of an MTL file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MtlStatement {
    /// The line without any file name, such as `Kd 1 0 0` or `map_Kd -s 2 2 1`. It has no control
    /// characters.
    pub text: String,
    /// The index in [`Palette::images`](super::Palette::images) of the image whose file name ends
    /// the line.
    pub image: Option<usize>,
}

impl MtlStatement {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), image: None }
    }

    /// The one that holds, of those with this keyword.
    pub(crate) fn find<'a>(lines: &'a [Self], keyword: &str) -> Option<&'a Self> {
        lines.iter().rfind(|line| line.is(keyword))
    }

    pub(crate) fn keyword(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }

    pub(crate) fn is(&self, keyword: &str) -> bool {
        self.keyword().eq_ignore_ascii_case(keyword)
    }

    /// The words that follow an option.
    pub(crate) fn after<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a str> {
        self.text.split(' ').skip_while(move |word| !word.eq_ignore_ascii_case(option)).skip(1)
    }

    /// The finite numbers that follow an option, and `defaults` for those that do not.
    pub(crate) fn option<const N: usize>(&self, option: &str, defaults: [f64; N]) -> [f64; N] {
        let mut numbers = self.after(option).map_while(finite).fuse();
        defaults.map(|default| numbers.next().unwrap_or(default))
    }

    /// The first number, which in `d -halo 0.5` is not the first word.
    pub(crate) fn number(&self) -> Option<f64> {
        self.text.split(' ').skip(1).find(|&word| word != "-halo").and_then(finite)
    }

    /// Red, green and blue, for which one number may stand.
    pub(crate) fn colour(&self) -> Option<[f64; 3]> {
        Some(self.option(self.keyword(), [self.number()?; 3]))
    }

    /// The channel that `-imfchan` names.
    pub(crate) fn channel(&self) -> Option<Channel> {
        match self.after("-imfchan").next()? {
            "r" => Some(Channel::Red),
            "g" => Some(Channel::Green),
            "b" => Some(Channel::Blue),
            "m" => Some(Channel::Alpha),
            "l" => Some(Channel::Luminance),
            _ => None,
        }
    }

    /// What each level of the image comes to, after `-mm BASE GAIN` and then `curve`.
    pub(crate) fn levels(&self, curve: impl Fn(f64) -> f64) -> [u8; 256] {
        let [base, gain] = self.option("-mm", [0.0, 1.0]);
        std::array::from_fn(|level| {
            let value = (base + gain * level as f64 / 255.0).clamp(0.0, 1.0);
            (255.0 * curve(value)).round() as u8
        })
    }
}

fn finite(word: &str) -> Option<f64> {
    word.parse().ok().filter(|value: &f64| value.abs() < 1e30)
}

/// The part of an image that a map of one number takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
    Luminance,
}

impl Channel {
    pub(crate) fn of(self, [red, green, blue, alpha]: [u8; 4]) -> u8 {
        match self {
            Self::Red => red,
            Self::Green => green,
            Self::Blue => blue,
            Self::Alpha => alpha,
            // Rec. 709's weights, in 256ths.
            Self::Luminance => {
                ((54 * u32::from(red) + 183 * u32::from(green) + 19 * u32::from(blue)) >> 8) as u8
            }
        }
    }
}
