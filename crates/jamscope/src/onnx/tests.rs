//! The exported graph, run by the ONNX specification's equations, against the kernel.

use jamscope_data::Trace;
use jamscope_sim::{Params, Scenario, Seed};
use ndarray::{Array1, Array2, ArrayView1, s};
use prost::Message;

use super::{File, Graph};
use crate::{Model, Recognizer};

/// An initializer, as a matrix with the columns of its last dimension.
fn matrix(graph: &Graph, name: &str) -> Array2<f32> {
    let tensor = graph.initializer.iter().find(|tensor| tensor.name == name).unwrap();
    let (&columns, leading) = tensor.dims.split_last().unwrap();
    let values = tensor.raw_data.as_chunks().0.iter().copied().map(f32::from_le_bytes);
    let shape = (leading.iter().product::<i64>() as usize, columns as usize);
    Array2::from_shape_vec(shape, values.collect()).unwrap()
}

/// The probabilities after each input, from a zero state.
fn run(graph: &Graph, inputs: &Array2<f32>) -> Vec<Array1<f32>> {
    let operators: Vec<_> = graph.node.iter().map(|node| node.op_type.as_str()).collect();
    assert_eq!(operators, ["GRU", "Squeeze", "MatMul", "Add", "Softmax"]);
    for [before, after] in graph.node.array_windows() {
        assert_eq!(before.output[0], after.input[0]);
    }
    let gru = &graph.node[0];
    let attribute = |name| gru.attribute.iter().find(|found| found.name == name).unwrap().i;
    assert_eq!(attribute("linear_before_reset"), Some(0));
    let hidden = attribute("hidden_size").unwrap() as usize;
    let [w, r, b] = [1, 2, 3].map(|input| matrix(graph, &gru.input[input]));
    let [w_y, b_y] = [2, 3].map(|node| matrix(graph, &graph.node[node].input[1]));

    // The gates are in the order update, reset, candidate; B holds W's biases and then R's.
    let sum = |gate: usize, x: ArrayView1<f32>, h: &Array1<f32>| {
        let [of_w, of_r] = [gate, gate + 3].map(|at| at * hidden..(at + 1) * hidden);
        let products = w.slice(s![of_w.clone(), ..]).dot(&x) + r.slice(s![of_w.clone(), ..]).dot(h);
        products + b.slice(s![0, of_w]) + b.slice(s![0, of_r])
    };
    let sigmoid = |value: f32| 1.0 / (1.0 + (-value).exp());
    let mut h = Array1::zeros(hidden);
    let step = |x| {
        let update = sum(0, x, &h).mapv(sigmoid);
        let reset = sum(1, x, &h).mapv(sigmoid);
        let candidate = sum(2, x, &(reset * &h)).mapv(f32::tanh);
        h = (1.0 - &update) * candidate + update * &h;
        let odds = (h.dot(&w_y) + b_y.row(0)).mapv(f32::exp);
        &odds / odds.sum()
    };
    inputs.rows().into_iter().map(step).collect()
}

#[test]
fn the_graph_gives_the_recognisers_probabilities_and_names_its_classes() {
    let paper =
        Model::from_bytes(include_bytes!("../../tests/fixtures/format-1/paper.safetensors"));
    let scenario = Scenario::new(Params { switch_every: 5, ..Params::default() }).unwrap();
    // Over one window, a model that reads windows also runs from a zero state.
    let slots = Trace::simulate(&scenario, Seed::new(1), 20).slots;
    for (model, window) in [(Model::builtin(), None), (&paper.unwrap(), Some("20"))] {
        let file = File::decode(&model.to_onnx()[..]).unwrap();
        let found = run(file.graph.as_ref().unwrap(), &model.encoding().encode(&slots).unwrap());
        let mut recognizer = Recognizer::new(model, 12).unwrap();
        for (verdict, found) in recognizer.observe_all(&slots).unwrap().zip(found) {
            let errors = found - ArrayView1::from(verdict.probabilities);
            assert!(errors.iter().all(|error| error.abs() < 1e-4), "{errors}");
        }

        let entry = |key| {
            file.metadata_props
                .iter()
                .find(|entry| entry.key == key)
                .map(|entry| entry.value.as_str())
        };
        assert_eq!(
            serde_json::from_str::<Vec<String>>(entry("classes").unwrap()).unwrap(),
            model.classes()
        );
        assert_eq!([entry("encoding"), entry("window")], [Some(model.encoding().name()), window]);
    }
}
