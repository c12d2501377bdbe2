//! Turns the IR into machine code with Cranelift. The only `unsafe` in the crate is here.

mod emit;

use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, Signature, types};
use cranelift_codegen::isa::CallConv;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{FuncId, Module};

use super::api::Code;
use super::ir;
use super::machine::Machine;

/// The machine code of a rule set.
pub(super) struct Compiled<G> {
    hooks: Vec<Option<Code<Machine<G>>>>,
    /// Read by the code, through its address.
    _pool: Box<[u64]>,
    _module: OwnedModule,
}

/// Frees the code, which a dropped `JITModule` would leak. The lock only makes it `Sync`.
struct OwnedModule(Mutex<Option<JITModule>>);

impl Drop for OwnedModule {
    fn drop(&mut self) {
        if let Some(module) = self.0.get_mut().ok().and_then(Option::take) {
            // SAFETY: pointers to the code are held only by `Compiled`, which is being dropped,
            // and by machines, each of which keeps that `Compiled` alive through its program.
            unsafe { module.free_memory() };
        }
    }
}

/// What the code of every function refers to.
struct Environment<'a> {
    /// The address of each piece of the game's code.
    game: &'a [usize],
    pool: &'a [u64],
}

impl<G> Compiled<G> {
    /// Compiles each unit that there is, or says why this machine cannot.
    pub fn new(units: &[Option<ir::Unit>], game: &[Code<Machine<G>>], mut pool: Vec<u64>) -> Result<Self, String> {
        // A power of two long, so that the code stays inside by masking an index.
        pool.resize(pool.len().next_power_of_two(), 0);
        let pool = pool.into_boxed_slice();
        let game: Vec<usize> = game.iter().map(|&code| code as usize).collect();
        let mut owned = OwnedModule(Mutex::new(None));
        let module = owned.0.get_mut().map_err(|error| error.to_string())?.insert(new_module()?);
        let environment = Environment { game: &game, pool: &pool };
        let ids = units.iter().map(|unit| unit.as_ref().map(|unit| define(module, unit, &environment)).transpose());
        let ids: Vec<Option<FuncId>> = ids.collect::<Result<_, _>>()?;
        module.finalize_definitions().map_err(|error| error.to_string())?;
        let code = |id: FuncId| {
            // SAFETY: a unit's first function has the platform's C calling convention, and takes
            // a pointer and `MAX_ARGS` words and returns one, as `Code` does. Through the pointer
            // it touches only the runtime's registers, at the start of the `repr(C)` machine, and
            // passes it only to `Code` for that machine or that runtime. Its other reads are masked
            // to stay inside the game's memory, the dice's batch or the pool.
            unsafe { std::mem::transmute::<*const u8, Code<Machine<G>>>(module.get_finalized_function(id)) }
        };
        let hooks = ids.into_iter().map(|id| id.map(code)).collect();
        Ok(Self { hooks, _pool: pool, _module: owned })
    }

    pub fn hook(&self, index: usize) -> Option<Code<Machine<G>>> {
        self.hooks[index]
    }
}

fn new_module() -> Result<JITModule, String> {
    if usize::BITS != 64 {
        return Err("the compiler needs a 64-bit machine".into());
    }
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
        ("unwind_info", "false"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    let isa = cranelift_native::builder()?.finish(settings::Flags::new(flags)).map_err(|error| error.to_string())?;
    Ok(JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names())))
}

/// The signature of a function that takes the machine and then `params` words.
fn signature(convention: CallConv, params: usize, results: usize) -> Signature {
    let word = AbiParam::new(types::I64);
    Signature { params: vec![word; params + 1], returns: vec![word; results], call_conv: convention }
}

fn define(module: &mut JITModule, unit: &ir::Unit, environment: &Environment<'_>) -> Result<FuncId, String> {
    let host = module.isa().default_call_conv();
    let signatures: Vec<Signature> = unit
        .functions
        .iter()
        .enumerate()
        .map(|(index, function)| {
            signature(if index == 0 { host } else { CallConv::Tail }, function.blocks[0].params.len(), function.results)
        })
        .collect();
    let ids = signatures
        .iter()
        .map(|signature| module.declare_anonymous_function(signature).map_err(|error| error.to_string()));
    let ids: Vec<FuncId> = ids.collect::<Result<_, _>>()?;
    let mut context = module.make_context();
    let mut scratch = FunctionBuilderContext::new();
    for ((function, signature), &id) in unit.functions.iter().zip(signatures).zip(&ids) {
        context.func.signature = signature;
        emit::function(function, &mut context.func, &mut scratch, module, &ids, environment);
        module.define_function(id, &mut context).map_err(|error| format!("{error:?}"))?;
        module.clear_context(&mut context);
    }
    Ok(ids[0])
}
