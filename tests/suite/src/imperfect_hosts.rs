//! The testbed's scenarios, on hosts with the imprecisions that the query contract allows real engines.

macro_rules! with_flaws {
    ($($name:ident: $flaws:expr;)*) => {$(
        mod $name {
            use testbed::imperfect::{Imperfect, flaw::*};

            fn setup() -> testbed::Setup {
                testbed::Setup { host: Imperfect::<{ $flaws }>::boxed, ..Default::default() }
            }

            testbed::scenario_tests!(setup);
        }
    )*};
}

with_flaws! {
    early_hits: EARLY_HITS;
    one_sided: ONE_SIDED;
    solid_insides: SOLID_INSIDES;
    rough_depth: ROUGH_DEPTH;
    all_of_them: EARLY_HITS | ONE_SIDED | SOLID_INSIDES | ROUGH_DEPTH;
}
