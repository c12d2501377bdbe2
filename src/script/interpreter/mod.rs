//! Runs scripts with Rhai's interpreter, which defines what they mean.

mod bindings;
mod borrowed;
mod calls;
pub(super) mod catalogue;
mod closures;
mod errors;
mod guard;
mod own;
mod rewrite;
pub(super) mod sandbox;
mod trace;
mod walks;

pub(super) use bindings::Handle;
pub(super) use guard::size;
pub(crate) use trace::Trace;

use std::collections::HashMap;
use std::sync::Arc;

use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, FnPtr, Module, Position, Scope};
use scoped_tls_hkt::scoped_thread_local;

use super::host::functions::{Declarations, Form};
use super::limits::Metering;
use super::linking::constants::{Constants, Found};
use super::linking::entry::Entry;
use super::linking::library::{FunctionId, Library};
use super::runtime::{Flow, Runtime, Stop, messages};
use super::site::Site;
use super::types::{Args, Type};
use crate::diagnostic::{Problems, Result};
use rewrite::Rewritten;
pub(super) use rewrite::with_written_names;

type RhaiResult<T> = Result<T, Box<EvalAltResult>>;

/// The game, as the interpreter sees it.
pub(super) trait Host {
    fn runtime(&mut self) -> &mut Runtime;
    /// Runs the game's code of this number.
    fn run(&mut self, index: usize, args: Args) -> u64;
    /// Reads a word of the game's memory.
    fn read(&mut self, index: u64) -> u64;
    fn keeps_log(&self) -> bool;
    fn say(&mut self, line: String);

    fn is_tracing(&self) -> bool {
        false
    }

    fn trace(&mut self, _site: Site, _step: Trace) {}
}

/// Stands in for the game while constants are worked out.
impl Host for Runtime {
    fn runtime(&mut self) -> &mut Runtime {
        self
    }

    fn run(&mut self, _: usize, _: Args) -> u64 {
        self.read(0)
    }

    fn read(&mut self, _: u64) -> u64 {
        self.fail_with("a constant cannot depend on the dice or the game", "move this into a function");
        0
    }

    fn keeps_log(&self) -> bool {
        false
    }

    fn say(&mut self, _: String) {}
}

/// The hook that this thread is interpreting.
struct Frame<'a> {
    host: &'a mut dyn Host,
    /// The function that is running.
    site: Site,
    /// The last call from a pack to one of the host's scripts, while that runs.
    caller: Option<Site>,
    metering: Metering,
    captured: Vec<Dynamic>,
    /// How many lines for the log are being worked out, one inside another.
    open_lines: usize,
}

/// Lets a [`Frame`] of any lifetime sit in a thread-local.
trait AnyFrame {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Frame<'_>));
}

impl AnyFrame for Frame<'_> {
    fn visit(&mut self, visit: &mut dyn FnMut(&mut Frame<'_>)) {
        visit(self);
    }
}

// Rhai's callbacks cannot borrow, so they reach the game through this.
scoped_thread_local!(static mut FRAME: for<'a> &'a mut dyn AnyFrame);

fn with_frame<T>(visit: impl FnOnce(&mut Frame<'_>) -> T) -> T {
    let (mut visit, mut result) = (Some(visit), None);
    FRAME.with(|frame| frame.visit(&mut |frame| result = visit.take().map(|visit| visit(frame))));
    result.expect("a frame is visited exactly once")
}

/// Unwinds the script, once the reason has been left in the runtime.
fn halted() -> Box<EvalAltResult> {
    EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into()
}

/// The scripts of a rule set, with all that their names refer to.
pub(super) struct Scripts {
    pub library: Library,
    pub host: Declarations,
    pub constants: Constants,
    /// Whether Rhai calls operators as functions, which it must for `**` to be ours.
    pub uses_slow_operators: bool,
    traces: bool,
    rewritten: Vec<Rewritten>,
    /// Every function of every file, under its rewritten name.
    functions: AST,
    /// Those names, by file.
    body_names: Vec<Vec<String>>,
    /// By the names that Rhai gives them.
    closures: HashMap<String, FunctionId>,
}

impl Scripts {
    /// The script's function or closure that a value stands for, if it is one.
    pub fn function_behind(&self, pointer: &FnPtr) -> Option<FunctionId> {
        self.closures.get(pointer.fn_name()).copied().or_else(|| rewrite::function_in(pointer.fn_name()))
    }

    fn site(&self, file: usize, position: Position) -> Site {
        Site::new(file, self.rewritten[file].original_offset(position))
    }

    /// Unwinds from a failure of the call at `position` in the running function.
    fn halt_at(&self, position: Position) -> Box<EvalAltResult> {
        with_frame(|frame| {
            let site = if position.is_none() { frame.site } else { self.site(frame.site.file(), position) };
            frame.host.runtime().locate(self.library.blamed(site, frame.caller))
        });
        halted()
    }

    fn call(
        &self,
        engine: &Engine,
        id: FunctionId,
        this: Option<&mut Dynamic>,
        args: Vec<Dynamic>,
    ) -> RhaiResult<Dynamic> {
        let site = self.library.site(id);
        let (outer, metering) = with_frame(|frame| (std::mem::replace(&mut frame.site, site), frame.metering));
        let shown = || args.iter().map(|arg| self.shown(arg)).collect();
        self.trace(|_| site, || Some(Trace::Enter { name: self.library.definition(id).name.clone(), args: shown() }));
        let mut options = CallFnOptions::new().eval_ast(false);
        options.this_ptr = this;
        let (functions, name) = (&self.functions, &self.body_names[id.file][id.index]);
        // Closures nest inside one call, so a function that may use them gets more room.
        let stack = if metering == Metering::Off { 1 << 20 } else { 6 << 20 };
        let result = stacker::maybe_grow(stack, 4 * stack, || {
            engine.call_fn_with_options::<Dynamic>(options, &mut Scope::new(), functions, name, args)
        });
        let used = || result.as_ref().ok().filter(|value| !value.is_unit() && !self.library.is_value_ignored(id));
        self.trace(|_| site, || Some(Trace::Leave(used().map(|value| self.shown(value)))));
        with_frame(|frame| frame.site = outer);
        errors::leave_function(self, site, result)
    }

    /// A name that is not a local variable.
    fn variable(&self, name: &str) -> RhaiResult<Option<Dynamic>> {
        let name = name.strip_prefix(rewrite::GLOBAL_PREFIX).unwrap_or(name);
        let file = with_frame(|frame| frame.site.file());
        if let Found::Value(value) = self.constants.find(&self.library, file, name) {
            guard::weigh(value)?;
            return Ok(Some(value.clone()));
        }
        match self.host.named(Form::Global, name).next() {
            Some(global) => with_frame(|frame| bindings::call(frame.host, global, &[])).map(Some).map_err(|_| halted()),
            None => self.pointer(file, name).transpose(),
        }
    }

    fn pointer(&self, file: usize, name: &str) -> Option<RhaiResult<Dynamic>> {
        let id = self.library.lookup_any_arity(file, name)?;
        Some(FnPtr::new(rewrite::call_name(id, false)).map(Dynamic::from))
    }
}

pub(super) struct Interpreter {
    /// For the hooks that cannot be compiled, with Rhai's own limits on the sizes of values.
    strict: Engine,
    /// For those that can, where every check must fall as it does in compiled code.
    counted: Engine,
    pub scripts: Arc<Scripts>,
}

impl Interpreter {
    /// Readies the scripts, and works out their constants.
    pub fn new(
        library: Library,
        host: Declarations,
        traces: bool,
        runtime: &mut Runtime,
        problems: &mut Problems,
    ) -> Result<Self> {
        let uses_slow_operators = library.files.iter().any(|file| file.script.uses_power);
        let [mut strict, mut counted] =
            [true, false].map(|has_limits| sandbox::engine(uses_slow_operators, has_limits));
        let files = 0..library.files.len();
        let rewritten = files.clone().map(|file| Rewritten::new(&library, file, &host, traces)).collect();
        let names = |file: usize| {
            (0..library.files[file].script.functions.len())
                .map(move |index| rewrite::body_name(FunctionId { file, index }))
        };
        let body_names = files.clone().map(|file| names(file).collect()).collect();
        let constants = Constants::declare(&library, problems);
        let mut scripts = Scripts {
            library,
            host,
            constants,
            uses_slow_operators,
            traces,
            rewritten,
            functions: AST::empty(),
            body_names,
            closures: HashMap::new(),
        };

        let mut trees = Vec::new();
        let mut functions = Module::new();
        for file in files {
            let tree = strict.compile(&scripts.rewritten[file].source.text).map_err(|error| {
                scripts.library.span(scripts.site(file, error.position())).error(error.err_type().to_string())
            })?;
            for function in tree.iter_fn_def() {
                let closure = function.params.iter().find_map(|param| rewrite::function_in(param));
                scripts.closures.extend(closure.map(|id| (function.name.to_string(), id)));
                functions.set_script_fn(Arc::clone(function));
            }
            trees.push(tree);
        }
        scripts.functions = AST::new_from_module(functions);
        let scripts = Arc::new(scripts);

        let mut module = Module::new();
        for register in [bindings::register, calls::register, closures::register, walks::register] {
            register(&mut module, &scripts);
        }
        let module = Arc::new(module);
        for engine in [&mut strict, &mut counted] {
            engine.register_global_module(Arc::clone(&module));
            calls::register_callbacks(engine, &scripts);
        }
        let interpreter = Self { strict, counted, scripts };
        interpreter.define_constants(&trees, runtime, problems);
        Ok(interpreter)
    }

    fn define_constants(&self, trees: &[AST], runtime: &mut Runtime, problems: &mut Problems) {
        let Scripts { library, constants, functions, .. } = &*self.scripts;
        // The files at the top of a pack come first, because the others can see their constants.
        let mut files: Vec<usize> = (0..trees.len()).collect();
        files.sort_by_key(|&file| library.files[file].hooks.is_some());
        // One budget for them all, as their values are kept.
        runtime.refill();
        for file in files {
            let mut scope = Scope::new();
            let statements = trees[file].statements().iter().filter(|statement| !statement.is_noop());
            for (index, (statement, declaration)) in statements.zip(&library.files[file].script.top_level).enumerate() {
                let alone = AST::new([statement.clone()], functions.shared_lib().clone());
                let site = Site::new(file, declaration.at);
                let result = self.in_frame(runtime, site, Metering::Everything, || {
                    let result = self.strict.run_ast_with_scope(&mut scope, &alone);
                    let value = scope.get(&declaration.name).map(Dynamic::flatten_clone).unwrap_or_default();
                    let result = result.and_then(|()| guard::weigh(&value)).map(|()| frozen(value));
                    errors::leave_function(&self.scripts, site, result)
                });
                match result {
                    Ok(value) => constants.define((file, index), value),
                    Err(Stop) => {
                        problems.error(runtime.take_fault().into_error(library));
                        break;
                    }
                }
            }
        }
    }

    fn in_frame(
        &self,
        host: &mut dyn Host,
        site: Site,
        metering: Metering,
        run: impl FnOnce() -> RhaiResult<Dynamic>,
    ) -> Flow<Dynamic> {
        let mut frame = Frame { host, site, caller: None, metering, captured: Vec::new(), open_lines: 0 };
        let result = FRAME.set(&mut frame, run).map(Dynamic::flatten);
        guard::release(frame.captured);
        result.map_err(|error| frame.host.runtime().raise(errors::fault(&self.scripts, site, &error)))
    }

    /// Runs a hook. If it has a `this`, that is the first of the `words`.
    pub fn run(&self, host: &mut dyn Host, entry: &Entry, metering: Metering, words: Args) -> Flow<u64> {
        let types = entry.this.map(Type::Handle).into_iter().chain(entry.hook.params.iter().map(|(_, param)| *param));
        let args =
            types.zip(words).map(|(declared, word)| bindings::from_word(host.runtime(), word, declared)).collect();
        let value = self.run_with(host, entry, metering, args)?;
        self.result(host.runtime(), entry, &value, entry.hook.returns)
    }

    fn run_with(
        &self,
        host: &mut dyn Host,
        entry: &Entry,
        metering: Metering,
        mut args: Vec<Dynamic>,
    ) -> Flow<Dynamic> {
        let site = self.scripts.library.site(entry.function);
        let mut this = entry.this.map(|_| args.remove(0));
        let engine = if metering == Metering::Everything { &self.strict } else { &self.counted };
        self.in_frame(host, site, metering, || self.scripts.call(engine, entry.function, this.as_mut(), args))
    }

    /// The word for what a hook has returned.
    fn result(&self, runtime: &mut Runtime, entry: &Entry, value: &Dynamic, wanted: Type) -> Flow<u64> {
        let library = &self.scripts.library;
        runtime.texts.clear();
        let word = match wanted {
            Type::List(kind) => match bindings::handles(value, kind) {
                Some(_) if entry.is_own() => borrowed::to_heap(runtime, value).map(|array| Some(array.word)),
                handles => Ok(handles.map(|handles| runtime.return_handles(handles))),
            },
            _ => bindings::to_word(runtime, value, wanted),
        };
        let word = word.and_then(|word| {
            word.ok_or_else(|| {
                let is_other_list = value.is_array() && matches!(wanted, Type::List(_));
                let found = if is_other_list { messages::OTHER_LIST.to_owned() } else { bindings::describe(value) };
                runtime.fail(messages::wrong_return(entry.name(library), wanted, &found))
            })
        });
        word.map_err(|_| runtime.locate(library.site(entry.function)))
    }
}

/// A constant whose closures have their own copies of what they captured, and so keep no state.
fn frozen(value: Dynamic) -> Dynamic {
    let mut value = value.flatten();
    let freeze = |inner: &mut Dynamic| *inner = frozen(inner.take());
    value.as_array_mut().into_iter().for_each(|mut items| items.iter_mut().for_each(freeze));
    value.as_map_mut().into_iter().for_each(|mut map| map.values_mut().for_each(freeze));
    value.write_lock::<FnPtr>().into_iter().for_each(|mut closure| closure.iter_curry_mut().for_each(freeze));
    value
}
