//! Lets a game write its hot path once, and have it either run at once or compiled with the hooks.
//!
//! Such code is generic over a [`Stage`]. A [`Machine`] is one, and does each thing as it is asked. An
//! [`Emitter`] is the other, and writes it down. So what a Rust `if` tests is settled when the code is
//! written, and may depend on the game's shape alone. All else is a [`Val`], and is tested with
//! [`Stage::when`] and its kin.

mod direct;
mod emitter;
mod inline;
mod val;

use std::hash::Hash;

pub(crate) use emitter::{Emitter, Symbol, Twin};
pub(crate) use val::Val;

use super::machine::{Game, Machine};
use crate::script::ir::{Class, Op};
use crate::script::linking::entry::EntryId;
use crate::script::runtime::{Flow, Register, Stop};
use crate::script::types::{Code, MAX_ARGS, Word};

/// A game with staged code.
pub(crate) trait Shaped: Game + Sized {
    /// All that the code is specialised on, besides the scripts. Games of equal shapes share it.
    type Shape: Hash;

    fn shape(&self) -> &Self::Shape;
}

/// A run of words that staged code can index.
#[derive(Clone, Copy)]
pub(crate) enum Space {
    Memory,
    Counts,
}

/// A field of the machine that staged code can read and write. Declared by [`slots!`].
pub(crate) trait Slot<G>: Copy {
    type Value: Word;
    const REGISTER: Register;

    fn get(machine: &Machine<G>) -> Self::Value;
    fn of(machine: &mut Machine<G>) -> &mut Self::Value;
}

/// Declares slots, each as `Name: Type = game.path.to.field;`.
macro_rules! slots {
    ($game:ty; $($name:ident: $value:ty = game.$($path:ident).+;)*) => {$(
        #[derive(Clone, Copy)]
        pub(crate) struct $name;

        impl $crate::script::Slot<$game> for $name {
            type Value = $value;
            const REGISTER: $crate::script::Register = $crate::script::Register::of_game::<$value>(
                std::mem::offset_of!($crate::script::Machine<$game>, game.$($path).+),
            );

            #[inline(always)]
            fn get(machine: &$crate::script::Machine<$game>) -> $value {
                machine.game.$($path).+
            }

            #[inline(always)]
            fn of(machine: &mut $crate::script::Machine<$game>) -> &mut $value {
                &mut machine.game.$($path).+
            }
        }
    )*};
}
pub(crate) use slots;

/// What Rust that staged code calls can give: a value, a [`Flow`] of one, or a [`Stop`] if it always fails.
pub(crate) trait Outcome {
    type Value: Word;
    const CAN_FAIL: bool = true;
    const CAN_SUCCEED: bool = true;

    fn into_word(self) -> u64;
}

impl<T: Word> Outcome for T {
    type Value = T;
    const CAN_FAIL: bool = false;

    #[inline(always)]
    fn into_word(self) -> u64 {
        self.word()
    }
}

impl<T: Word> Outcome for Flow<T> {
    type Value = T;

    #[inline(always)]
    fn into_word(self) -> u64 {
        self.map_or(0, T::word)
    }
}

impl Outcome for Stop {
    type Value = ();
    const CAN_SUCCEED: bool = false;

    fn into_word(self) -> u64 {
        0
    }
}

/// Calls plain Rust from staged code: `plain!(stage, |machine: Machine, unit: Unit| -> Flow<bool> { … })`.
/// Each parameter after the machine takes the variable of its name.
macro_rules! plain {
    ($stage:expr, |$machine:tt: $machine_type:ty $(, $param:ident: $param_type:ty)*| -> $returns:ty $body:block) => {{
        #[inline]
        extern "C" fn code($machine: &mut $machine_type, a: u64, b: u64, c: u64, d: u64) -> u64 {
            let [$($param,)* ..] = [a, b, c, d];
            $(let $param = <$param_type as $crate::script::Word>::from_word($param);)*
            let result: $returns = $body;
            $crate::script::Outcome::into_word(result)
        }
        $stage.run::<$returns>(code, &[$($crate::script::Val::<_, $param_type>::from($param).cast()),*])
    }};
}
pub(crate) use plain;

/// Declares staged code for scripts to call, as [`bind!`](crate::script::bind) does plain Rust. Gives the
/// binding, and the [`Twin`] that takes its place in specialised code.
macro_rules! bind_staged {
    (|$stage:ident: $game:ty $(, $param:ident: $param_type:ty)*| -> Flow<$returns:ty> $body:block) => {{
        use $crate::script::{Emitter, Flow, Machine, Stage, Symbol, Twin, Val};
        #[inline(always)]
        fn staged<S: Stage<Game = $game>>($stage: &mut S $(, $param: Val<S, $param_type>)*) -> Flow<Val<S, $returns>> $body
        fn twin<'a>(stage: &mut Emitter<'a, $game>, [$($param,)* ..]: [Symbol<'a>; 4]) -> Flow<Symbol<'a>> {
            staged(stage $(, Emitter::take($param))*).map(Emitter::give)
        }
        let binding = $crate::script::bind!(|machine: Machine<$game> $(, $param: $param_type)*| -> Flow<$returns> {
            staged(machine $(, $param.into())*).map(Val::now)
        });
        (binding, twin as Twin<$game>)
    }};
}
pub(crate) use bind_staged;

type Shape<S> = <<S as Stage>::Game as Shaped>::Shape;

/// What staged code can do. A closure is called once when it is written down, whatever it is run for.
pub(crate) trait Stage: Sized {
    type Game: Shaped;
    /// Whether the code is being written down. If so, it can pay to have a copy of it for each of several cases.
    const SPECIALISES: bool;
    /// What a [`Val`] is made of. The next four are for it.
    type Raw: Copy;

    fn constant(word: u64) -> Self::Raw;
    fn known(raw: Self::Raw) -> Option<u64>;
    /// `result` is what `op` means.
    fn operate<const N: usize>(op: Op, operands: [(Self::Raw, Class); N], result: fn([u64; N]) -> u64) -> Self::Raw;
    fn reinterpret(raw: Self::Raw, class: Class) -> Self::Raw;

    fn shape(&self) -> &Shape<Self>;

    /// The machine itself, unless this is being written down. It is for what specialised code never needs,
    /// such as a log.
    fn live(&mut self) -> Option<&mut Machine<Self::Game>>;

    fn load<T: Word>(&self, space: Space, index: Val<Self, u64>, offset: usize) -> Val<Self, T>;
    fn store<T: Word>(&mut self, space: Space, index: Val<Self, u64>, offset: usize, value: Val<Self, T>);
    fn read<P: Slot<Self::Game>>(&self, slot: P) -> Val<Self, P::Value>;
    fn write<P: Slot<Self::Game>>(&mut self, slot: P, value: Val<Self, P::Value>);

    /// Gives a slot a value for as long as `body` runs, which must not write it. Specialised code stores the
    /// value only while it calls code that can succeed. A failure may leave it there.
    fn setting<P: Slot<Self::Game>, T>(
        &mut self,
        slot: P,
        value: Val<Self, P::Value>,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T>;

    /// The same, but adds to what is there.
    fn raising<P: Slot<Self::Game, Value = i64>, T>(
        &mut self,
        slot: P,
        by: i64,
        body: impl FnOnce(&mut Self) -> Flow<T>,
    ) -> Flow<T>;

    fn either<T: Word>(
        &mut self,
        condition: Val<Self, bool>,
        yes: impl FnOnce(&mut Self) -> Flow<Val<Self, T>>,
        no: impl FnOnce(&mut Self) -> Flow<Val<Self, T>>,
    ) -> Flow<Val<Self, T>>;

    /// Replaces a value with what `body` makes of it, for as long as it `goes_on`.
    fn repeat<T: Word>(
        &mut self,
        first: Val<Self, T>,
        goes_on: impl Fn(&mut Self, Val<Self, T>) -> Flow<Val<Self, bool>>,
        body: impl Fn(&mut Self, Val<Self, T>) -> Flow<Val<Self, T>>,
    ) -> Flow<Val<Self, T>>;

    /// Says that this branch is seldom taken.
    fn seldom(&mut self);

    /// What [`plain!`] calls.
    fn run<R: Outcome>(
        &mut self,
        code: Code<Machine<Self::Game>>,
        args: &[Val<Self, u64>],
    ) -> Flow<Val<Self, R::Value>>;

    fn call_entry<T: Word>(&mut self, entry: EntryId, args: [Val<Self, u64>; MAX_ARGS - 1]) -> Flow<Val<Self, T>>;

    /// Runs `after` if `body` fails. The failure stands.
    fn on_failure<T>(&mut self, body: impl FnOnce(&mut Self) -> Flow<T>, after: impl FnOnce(&mut Self)) -> Flow<T>;

    /// Starts a new budget of steps and work.
    fn refill(&mut self);

    /// Whether a script has set off what is running.
    fn is_nested(&self) -> Val<Self, bool>;

    #[inline(always)]
    fn when(&mut self, condition: Val<Self, bool>, body: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.either(
            condition,
            #[inline(always)]
            |stage| body(stage).map(Val::from),
            #[inline(always)]
            |_| Ok(().into()),
        )
        .map(drop)
    }

    /// The same for a condition that seldom holds.
    #[inline(always)]
    fn if_ever(&mut self, condition: Val<Self, bool>, body: impl FnOnce(&mut Self) -> Flow<Val<Self, ()>>) -> Flow<()> {
        self.when(
            condition,
            #[inline(always)]
            |stage| {
                stage.seldom();
                body(stage).map(drop)
            },
        )
    }

    /// What `body` gives if the condition holds, and else 0: no handle, or false.
    #[inline(always)]
    fn only_if<T: Word>(
        &mut self,
        condition: Val<Self, bool>,
        body: impl FnOnce(&mut Self) -> Flow<Val<Self, T>>,
    ) -> Flow<Val<Self, T>> {
        self.either(
            condition,
            body,
            #[inline(always)]
            |_| Ok(T::from_word(0).into()),
        )
    }

    #[inline(always)]
    fn repeat_while(
        &mut self,
        goes_on: impl Fn(&mut Self) -> Flow<Val<Self, bool>>,
        body: impl Fn(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        self.repeat(
            ().into(),
            #[inline(always)]
            |stage, _| goes_on(stage),
            #[inline(always)]
            |stage, _| body(stage).map(Val::from),
        )
        .map(drop)
    }
}
