//! Characters that are solid to each other.

use super::ParryWorld;
use crate::body::BodyConfig;
use crate::body::space::Capsule;
use crate::character::{Character, CharacterInput, CharacterOutput};
use crate::error::Error;
use crate::frame::time::{Frame, MAX_DT};
use crate::query::SurfaceId;
use parry3d::shape::SharedShape;

fn shape_of(capsule: Capsule, config: &BodyConfig) -> SharedShape {
    let half = config.axes.up() * capsule.half_segment();
    SharedShape::capsule(-half, half, capsule.radius)
}

impl ParryWorld {
    /// Makes a character solid to the others, which then slide round it and push it according to mass. It can't be
    /// climbed and carries nobody, unless it is [marked](Self::set_allows), as a giant might be.
    /// [`remove`](Self::remove) takes it out.
    ///
    /// ```
    /// use clamber::{Character, CharacterConfig, CharacterInput, ParryWorld};
    ///
    /// let mut world = ParryWorld::new();
    /// let mut character = Character::new(CharacterConfig::default(), [0.0, 0.0, 0.0])?;
    /// let own = world.add_character(&character)?;
    /// world.update_character(own, &mut character, &CharacterInput::default(), 1.0 / 60.0)?;
    /// # Ok::<(), clamber::Error>(())
    /// ```
    pub fn add_character(&mut self, character: &Character) -> Result<SurfaceId, Error> {
        let body = character.output().body;
        let own = self.add(shape_of(body.capsule, &character.config().body), body.pose)?;
        let piece = self.piece_mut(own)?;
        piece.role.set_character();
        piece.character = Some(character.as_neighbor(own));
        self.character_count += 1;
        Ok(own)
    }

    /// Advances a character that has been [added](Self::add_character), and moves its capsule along.
    pub fn update_character(
        &mut self,
        own: SurfaceId,
        character: &mut Character,
        input: &CharacterInput,
        dt: f32,
    ) -> Result<CharacterOutput, Error> {
        self.capsule_of(own)?;
        let output = character.update(&self.view().ignoring(own), input, dt)?;
        self.move_character(own, character, dt).map(|()| output)
    }

    /// Moves a character's capsule to where the character is, after any other update through a view that
    /// [ignores](super::ParryView::ignoring) it. After a teleport or a rollback, `dt` is zero.
    pub fn move_character(&mut self, own: SurfaceId, character: &Character, dt: f32) -> Result<(), Error> {
        let (_, neighbor) = (Frame::new(dt)?, character.as_neighbor(own));
        if self.capsule_of(own)? != neighbor.capsule {
            self.set_shape(own, shape_of(neighbor.capsule, &character.config().body))?;
        }
        self.move_to(own, character.output().body.pose, dt.min(MAX_DT))?;
        self.piece_mut(own).map(|piece| piece.character = Some(neighbor))
    }

    fn capsule_of(&mut self, own: SurfaceId) -> Result<Capsule, Error> {
        let capsule = self.piece_mut(own)?.character.map(|it| it.capsule);
        capsule.ok_or(Error::Invalid { field: "own", expected: "a surface that `add_character` gave" })
    }
}
