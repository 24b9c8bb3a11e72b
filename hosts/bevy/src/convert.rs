//! Converts between Bevy's types and the core's, which come from another version of glam.

use bevy::prelude::*;
use clamber::{Pose, SurfaceId};

pub(crate) trait ToCore {
    type Core;
    fn core(self) -> Self::Core;
}

pub(crate) trait ToBevy {
    type Bevy;
    fn bevy(self) -> Self::Bevy;
}

macro_rules! by_array {
    ($($name:ident)*) => {$(
        impl ToCore for $name {
            type Core = clamber::$name;
            #[inline]
            fn core(self) -> Self::Core {
                clamber::$name::from_array(self.to_array())
            }
        }

        impl ToBevy for clamber::$name {
            type Bevy = $name;
            #[inline]
            fn bevy(self) -> $name {
                $name::from_array(self.to_array())
            }
        }
    )*};
}

by_array!(Vec2 Vec3 Quat);

impl ToCore for Transform {
    type Core = Pose;
    fn core(self) -> Pose {
        Pose::new(self.translation.core(), self.rotation.core())
    }
}

impl ToBevy for Pose {
    type Bevy = Transform;
    fn bevy(self) -> Transform {
        Transform::from_translation(self.position.bevy()).with_rotation(self.rotation.bevy())
    }
}

impl ToCore for Entity {
    type Core = SurfaceId;
    fn core(self) -> SurfaceId {
        SurfaceId(self.to_bits())
    }
}

impl ToBevy for SurfaceId {
    type Bevy = Entity;
    fn bevy(self) -> Entity {
        Entity::try_from_bits(self.0).unwrap_or(Entity::PLACEHOLDER)
    }
}
