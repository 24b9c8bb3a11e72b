//! A game's own moves and behaviours. `js/moves.ts` is the other end.

use crate::callbacks::{Question, answer};
use crate::message::{read, schema, write};
use crate::tape::Tape;
use clamber::moves::scripted::{MoveAnswer, MoveFrame, ScriptState};
use clamber::moves::{Contact, Holds, Maneuver, Next, Rules, Situation, Start, SweptBody};
use clamber::{Behavior, Refusal, ReleaseReason};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn moves_schema() -> String {
    let (answer, rules) = (MoveAnswer::default(), Rules::default());
    schema(&mut [&mut { answer }, &mut { rules }], &mut [&mut MoveFrame::default()])
}

/// The move at this index in JavaScript's list.
#[derive(Clone, Copy, Debug)]
pub struct ScriptedMove(pub u32);

impl ScriptedMove {
    fn ask(self, question: Question, state: &ScriptState, mut now: MoveFrame) -> Option<Tape> {
        let tape = &mut Tape::default();
        write(tape.put(self.0), &mut now);
        state.numbers.into_iter().for_each(|number| _ = tape.put(number));
        answer(question).map(|(_, tape)| tape)
    }

    fn ask_for_answer(
        self,
        question: Question,
        state: &ScriptState,
        now: MoveFrame,
    ) -> Option<(MoveAnswer, ScriptState)> {
        let (tape, mut answer) = (&mut self.ask(question, state, now)?, MoveAnswer::default());
        read(tape, &mut answer).ok()?;
        let [points, directions] = [tape.double() as u32, tape.double() as u32];
        Some((answer, ScriptState { numbers: state.numbers.map(|_| tape.double()), points, directions }))
    }
}

impl Maneuver for ScriptedMove {
    type State = ScriptState;

    fn propose(&self, body: &SweptBody, now: &Situation) -> Result<Start<ScriptState>, Refusal> {
        let asked = self.ask_for_answer(Question::Propose, &ScriptState::default(), MoveFrame::new(body, now));
        let (answer, state) = asked.ok_or(Refusal::NotWanted)?;
        if self.rules(&state, body, now).tiring {
            now.check_stamina()?;
        }
        Ok(answer.surface.map_or(Start::new(state), |surface| Start::new(state).holding(surface)))
    }

    fn step(&self, state: &mut ScriptState, body: &mut SweptBody, now: &mut Situation) -> Next {
        let asked = self.ask_for_answer(Question::Step, state, MoveFrame::new(body, now));
        let Some((answer, stepped)) = asked else { return Next::fall(ReleaseReason::NotPermitted) };
        *state = stepped;
        answer.apply(body, now)
    }

    fn holds(&self, state: &ScriptState, body: &SweptBody) -> Holds {
        let Some(mut tape) = self.ask(Question::Hands, state, MoveFrame::of_body(body)) else { return Holds::None };
        let hands = [0, 1].map(|_| tape.flag().then(|| Contact::new(tape.vector(), -body.forward())));
        Holds::At { hands, feet: [None; 2] }
    }

    fn rules(&self, _: &ScriptState, _: &SweptBody, _: &Situation) -> Rules {
        let mut rules = Rules::LOOSE;
        Tape::default().put(self.0);
        answer(Question::Rules).into_iter().for_each(|(_, mut tape)| _ = read(&mut tape, &mut rules));
        rules
    }
}

/// On the tape, NaN stands for `None`.
pub fn read_behavior(tape: &mut Tape) -> Behavior {
    let mut it = Behavior::new(tape.double() as u8);
    [it.from_rest, it.ends_on_landing, it.allows_moving, it.allows_turning, it.allows_climbing] =
        [0; 5].map(|_| tape.flag());
    [it.exit_time, it.duration, it.launch_speed] = [0; 3].map(|_| Some(tape.number()).filter(|it| !it.is_nan()));
    it.velocity = tape.vector();
    if !tape.flag() {
        return it;
    }
    let predecessors: Vec<u8> = (0..tape.double() as u8).map(|_| tape.double() as u8).collect();
    it.with_predecessors(&predecessors)
}
