//! Runs scripts with Rhai's interpreter, which defines what they mean.

mod bindings;
mod errors;
mod guard;
mod rewrite;
pub(super) mod sandbox;
mod sorting;
mod trace;

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

pub(super) use bindings::Handle;
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, FnPtr, Module, Position, Scope};
use scoped_tls_hkt::scoped_thread_local;
pub(crate) use trace::Trace;

use super::api::{Args, Declarations, Form, Type};
use super::constants::{Constants, Found};
use super::library::{FunctionId, Library};
use super::limits::MAX_VARIABLES;
use super::program::Entry;
use super::runtime::{Flow, Runtime, Site, Stop};
use crate::diagnostic::{Problems, Result};
use rewrite::Rewritten;

/// What a line in the log costs, on top of its bytes.
const LINE_WORK: i64 = 32;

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
    /// Whether the hook's work is counted, as it is when it cannot be compiled.
    metered: bool,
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
    functions: OnceLock<AST>,
    /// Those names, by file.
    body_names: Vec<Vec<String>>,
}

impl Scripts {
    fn site(&self, file: usize, position: Position) -> Site {
        Site::new(file, self.rewritten[file].original_offset(position))
    }

    /// Unwinds from a failure of the call at `position` in the running function.
    fn halt_at(&self, position: Position) -> Box<EvalAltResult> {
        with_frame(|frame| {
            let site = if position.is_none() { frame.site } else { self.site(frame.site.file(), position) };
            frame.host.runtime().locate(site)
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
        let (outer, metered) = with_frame(|frame| (std::mem::replace(&mut frame.site, site), frame.metered));
        let shown = || args.iter().map(|arg| self.shown(arg)).collect();
        self.trace(|_| site, || Some(Trace::Enter { name: self.library.definition(id).name.clone(), args: shown() }));
        let mut options = CallFnOptions::new().eval_ast(false);
        options.this_ptr = this;
        let (functions, name) = (self.functions.get_or_init(AST::empty), &self.body_names[id.file][id.index]);
        // Closures nest inside one call, so a function that may use them gets more room.
        let stack = if metered { 6 << 20 } else { 1 << 20 };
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
            guard::charge(guard::size(value))?;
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
    engine: Engine,
    pub scripts: Arc<Scripts>,
    /// The functions and properties that only the interpreter has.
    pub own_names: BTreeSet<String>,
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
        let mut engine = sandbox::engine(uses_slow_operators);
        let own_names = engine.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
        let files = 0..library.files.len();
        let rewritten = files.clone().map(|file| Rewritten::new(&library, file, &host, traces)).collect();
        let names = |file: usize| {
            (0..library.files[file].script.functions.len())
                .map(move |index| rewrite::body_name(FunctionId { file, index }))
        };
        let body_names = files.clone().map(|file| names(file).collect()).collect();
        let constants = Constants::declare(&library, problems);
        let scripts = Arc::new(Scripts {
            library,
            host,
            constants,
            uses_slow_operators,
            traces,
            rewritten,
            functions: OnceLock::new(),
            body_names,
        });

        let mut trees = Vec::new();
        let mut functions = AST::empty();
        for file in files {
            let tree = engine.compile(&scripts.rewritten[file].source.text).map_err(|error| {
                scripts.library.span(scripts.site(file, error.position())).error(error.err_type().to_string())
            })?;
            functions.combine(tree.clone_functions_only());
            trees.push(tree);
        }
        scripts.functions.get_or_init(|| functions);

        let mut module = Module::new();
        bindings::register(&mut engine, &mut module, &scripts);
        register_calls(&mut module, &scripts);
        engine.register_global_module(module.into());
        register_callbacks(&mut engine, &scripts);
        let interpreter = Self { engine, scripts, own_names: own_names.into_iter().collect() };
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
                let alone = AST::new([statement.clone()], functions.get_or_init(AST::empty).shared_lib().clone());
                let site = Site::new(file, declaration.at);
                let result = self.in_frame(runtime, site, true, || {
                    let result = self.engine.run_ast_with_scope(&mut scope, &alone);
                    let value = scope.get(&declaration.name).map(Dynamic::flatten_clone).unwrap_or_default();
                    let result = result.and_then(|()| guard::charge(guard::size(&value))).map(|()| value);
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
        metered: bool,
        run: impl FnOnce() -> RhaiResult<Dynamic>,
    ) -> Flow<Dynamic> {
        let mut frame = Frame { host, site, metered, captured: Vec::new(), open_lines: 0 };
        let result = FRAME.set(&mut frame, run).map(Dynamic::flatten);
        guard::release(frame.captured);
        result.map_err(|error| frame.host.runtime().raise(errors::fault(&self.scripts, site, &error)))
    }

    /// Runs a hook. If it has a `this`, that is the first of the `words`.
    pub fn run(&self, host: &mut dyn Host, entry: &Entry, metered: bool, words: Args) -> Flow<u64> {
        let site = self.scripts.library.site(entry.function);
        let types = entry.this.map(Type::Handle).into_iter().chain(entry.hook.params.iter().map(|(_, param)| *param));
        let mut args: Vec<Dynamic> =
            types.zip(words).map(|(declared, word)| bindings::from_word(host.runtime(), word, declared)).collect();
        let mut this = entry.this.map(|_| args.remove(0));
        let value = self
            .in_frame(host, site, metered, || self.scripts.call(&self.engine, entry.function, this.as_mut(), args))?;
        let runtime = host.runtime();
        runtime.texts.clear();
        let word = bindings::to_word(runtime, &value, entry.hook.returns).and_then(|word| {
            let (name, wanted) = (entry.hook.name, entry.hook.returns.describe());
            word.ok_or_else(|| {
                runtime.fail(format!("`{name}` must return {wanted}, but returned {}", bindings::describe(&value)))
            })
        });
        word.map_err(|_| runtime.locate(site))
    }
}

/// Adds the functions that the rewritten text calls.
fn register_calls(module: &mut Module, scripts: &Arc<Scripts>) {
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::STEP, &[], false, move |context, _| {
        let stepped = with_frame(|frame| frame.host.runtime().step());
        stepped.map(Dynamic::from).map_err(|_| shared.halt_at(context.call_position()))
    });
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::POINTER, &[TypeId::of::<rhai::ImmutableString>()], false, move |_, args| {
        let name = args[0].to_string();
        shared.pointer(with_frame(|frame| frame.site.file()), &name).unwrap_or_else(|| {
            match name.starts_with(rewrite::PREFIX) || sandbox::BANNED_WORDS.contains(&name.as_str()) {
                true => Err(EvalAltResult::ErrorFunctionNotFound(name, Position::NONE).into()),
                false => FnPtr::new(name).map(Dynamic::from),
            }
        })
    });
    bindings::add_raw(module, rewrite::BEGIN_LINE, &[], false, |_, _| {
        with_frame(|frame| {
            frame.open_lines += usize::from(frame.host.keeps_log());
            Ok(frame.host.keeps_log().into())
        })
    });
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::END_LINE, &[TypeId::of::<Dynamic>()], false, move |context, args| {
        let line = match args[0].is_string() {
            true => args[0].to_string(),
            false => context.call_native_fn::<rhai::ImmutableString>("to_string", (args[0].take(),))?.into(),
        };
        let written = with_frame(|frame| {
            frame.open_lines = frame.open_lines.saturating_sub(1);
            frame.host.runtime().work(line.len() as i64 + LINE_WORK).map(|()| frame.host.say(line))
        });
        written.map(|()| Dynamic::TRUE).map_err(|_| shared.halt_at(context.call_position()))
    });
    let shared = Arc::clone(scripts);
    bindings::add_raw(module, rewrite::SHOW, &[TypeId::of::<Dynamic>(); 2], false, move |context, args| {
        let step = || Some(Trace::Variable { name: args[0].to_string(), value: shared.shown(args[1]) });
        shared.trace(|file| shared.site(file, context.call_position()), step);
        Ok(Dynamic::UNIT)
    });
    for id in scripts.library.named_functions() {
        let definition = scripts.library.definition(id);
        for as_method in [false, true].into_iter().filter(|&as_method| !as_method || definition.uses_this) {
            let types = vec![TypeId::of::<Dynamic>(); definition.params.len() + usize::from(as_method)];
            let scripts = Arc::clone(scripts);
            bindings::add_raw(module, &rewrite::call_name(id, as_method), &types, as_method, move |context, args| {
                with_frame(|frame| frame.host.runtime().enter())
                    .map_err(|_| scripts.halt_at(context.call_position()))?;
                let (this, args) = args.split_at_mut(usize::from(as_method));
                // `this` is no variable, so its uses are charged for in advance.
                this.iter().try_for_each(|this| guard::charge(guard::size(this) * MAX_VARIABLES))?;
                let args = args.iter_mut().map(|arg| arg.take()).collect();
                let result = scripts.call(context.engine(), id, this.first_mut().map(|this| &mut **this), args);
                with_frame(|frame| frame.host.runtime().leave());
                result
            });
        }
    }
}

#[expect(deprecated, reason = "marked as volatile, and the version of Rhai is pinned")]
fn register_callbacks(engine: &mut Engine, scripts: &Arc<Scripts>) {
    let scripts = Arc::clone(scripts);
    engine.on_progress(|_| guard::before_operation());
    engine.on_var(move |name, index, context| match index {
        // Rhai marks what it is given here as constant, through and through, and that mark would
        // follow the value into parameters and loop variables. It does not reach into a shared cell.
        0 if !context.scope().contains(name) => Ok(scripts.variable(name)?.map(Dynamic::into_shared)),
        _ => guard::before_variable(name, &context).map(|()| None),
    });
    engine.on_def_var(|_, _, context| {
        context.this_ptr().map_or(Ok(()), |this| guard::charge(guard::size(this))).map(|()| true)
    });
}
