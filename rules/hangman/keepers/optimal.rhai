// Gives the answer that is proven to cost the guesser the most.
fn pick(families, game) {
    best(families, |family| family.solve(params.solver_nodes).at_least)
}
