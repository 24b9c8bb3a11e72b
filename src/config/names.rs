//! Gives a plain enum its names, for logs, editors and scripting languages.

macro_rules! names {
    ($type:ident { $($variant:ident = $name:literal,)* }) => {
        impl $type {
            /// Every variant. Later releases add to the end.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// Their [names](Self::name), in that order.
            pub const NAMES: &[&str] = &[$($name),*];

            /// Its name in lower case, for a log or a script.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

pub(crate) use names;
