//! A model as a standard ONNX graph.

use jamscope_kernel::Part;
use prost::Message;

use crate::model_format::little_endian;
use crate::{Memory, Model};

impl Model {
    /// The bytes of an ONNX file: one GRU node with `linear_before_reset=0`, the head and a softmax.
    ///
    /// The graph takes `x` (steps, batch, features) and `h0` (1, batch, hidden), and gives `p`
    /// (steps, batch, classes) and `h`. Its metadata has the classes, the encoding, its
    /// version and any window.
    pub fn to_onnx(&self) -> Vec<u8> {
        let weights = self.weights();
        let shape = self.weights().shape();
        let inputs = shape.inputs();
        let hidden = shape.hidden();
        let classes = shape.classes();
        // ONNX has a row for each unit, and its gates in the order z, r, c.
        let units = || [1, 0, 2].into_iter().flat_map(|gate| gate * hidden..(gate + 1) * hidden);
        let by_unit = |part| {
            units().flat_map(move |unit| {
                weights.part(part)[unit..].iter().step_by(3 * hidden).copied()
            })
        };
        let as_it_is = |part| weights.part(part).iter().copied();
        // It also has a second bias, on the recurrent product.
        let biases = by_unit(Part::Bias).chain(std::iter::repeat_n(0.0, 3 * hidden));

        let graph = Graph {
            name: "jamscope".into(),
            node: vec![
                node(
                    "GRU",
                    &["x", "W", "R", "B", "", "h0"],
                    &["y", "h"],
                    &[("hidden_size", hidden), ("linear_before_reset", 0)],
                ),
                node("Squeeze", &["y", "direction"], &["states"], &[]),
                node("MatMul", &["states", "Wy"], &["products"], &[]),
                node("Add", &["products", "by"], &["logits"], &[]),
                node("Softmax", &["logits"], &["p"], &[("axis", 2)]),
            ],
            initializer: vec![
                tensor("W", FLOAT, &[1, 3 * hidden, inputs], little_endian(by_unit(Part::Input))),
                tensor(
                    "R",
                    FLOAT,
                    &[1, 3 * hidden, hidden],
                    little_endian(by_unit(Part::Recurrent)),
                ),
                tensor("B", FLOAT, &[1, 6 * hidden], little_endian(biases)),
                tensor("direction", INT64, &[1], 1_i64.to_le_bytes().into()),
                tensor("Wy", FLOAT, &[hidden, classes], little_endian(as_it_is(Part::Head))),
                tensor("by", FLOAT, &[classes], little_endian(as_it_is(Part::HeadBias))),
            ],
            input: vec![value("x", named("steps"), inputs), value("h0", sized(1), hidden)],
            output: vec![value("p", named("steps"), classes), value("h", sized(1), hidden)],
        };
        let mut metadata = vec![
            ("classes", serde_json::Value::from(self.classes()).to_string()),
            ("encoding", self.encoding().to_string()),
            ("encoding_version", self.encoding().version().to_string()),
        ];
        if let Memory::Window(len) = self.memory() {
            metadata.push(("window", len.to_string()));
        }
        let file = File {
            ir_version: 8,
            producer_name: "jamscope".into(),
            graph: Some(graph),
            opset_import: vec![OperatorSet { version: 14 }],
            metadata_props: metadata
                .into_iter()
                .map(|(key, value)| Entry { key: key.into(), value })
                .collect(),
        };
        file.encode_to_vec()
    }
}

const FLOAT: i32 = 1;
const INT64: i32 = 7;
const INT_ATTRIBUTE: i32 = 2;

fn node(op_type: &str, input: &[&str], output: &[&str], attributes: &[(&str, usize)]) -> Node {
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let attribute = |&(name, i): &(&str, usize)| Attribute {
        name: name.into(),
        i: Some(i as i64),
        kind: INT_ATTRIBUTE,
    };
    Node {
        input: owned(input),
        output: owned(output),
        op_type: op_type.into(),
        attribute: attributes.iter().map(attribute).collect(),
    }
}

fn tensor(name: &str, data_type: i32, dims: &[usize], raw_data: Vec<u8>) -> Tensor {
    Tensor {
        dims: dims.iter().map(|&dim| dim as i64).collect(),
        data_type,
        name: name.into(),
        raw_data,
    }
}

fn sized(size: usize) -> Dimension {
    Dimension { value: Some(size as i64), param: None }
}

fn named(name: &str) -> Dimension {
    Dimension { value: None, param: Some(name.into()) }
}

/// An input or output of floats, shaped (`first`, batch, `last`).
fn value(name: &str, first: Dimension, last: usize) -> Value {
    let shape = Some(TensorShape { dim: vec![first, named("batch"), sized(last)] });
    Value {
        name: name.into(),
        kind: Some(Type { tensor: Some(TensorType { elem_type: FLOAT, shape }) }),
    }
}

/// Declares the few messages of `onnx.proto` that a graph needs, with their field numbers there.
macro_rules! messages {
    ($($name:ident { $($field:ident: $type:ty = ($($proto:tt)*)),* $(,)? })*) => {$(
        #[derive(Message)]
        struct $name { $(#[prost($($proto)*)] $field: $type),* }
    )*};
}

messages! {
    File {
        ir_version: i64 = (int64, tag = "1"),
        producer_name: String = (string, tag = "2"),
        graph: Option<Graph> = (message, optional, tag = "7"),
        opset_import: Vec<OperatorSet> = (message, repeated, tag = "8"),
        metadata_props: Vec<Entry> = (message, repeated, tag = "14"),
    }
    OperatorSet { version: i64 = (int64, tag = "2") }
    Entry { key: String = (string, tag = "1"), value: String = (string, tag = "2") }
    Graph {
        node: Vec<Node> = (message, repeated, tag = "1"),
        name: String = (string, tag = "2"),
        initializer: Vec<Tensor> = (message, repeated, tag = "5"),
        input: Vec<Value> = (message, repeated, tag = "11"),
        output: Vec<Value> = (message, repeated, tag = "12"),
    }
    Node {
        input: Vec<String> = (string, repeated, tag = "1"),
        output: Vec<String> = (string, repeated, tag = "2"),
        op_type: String = (string, tag = "4"),
        attribute: Vec<Attribute> = (message, repeated, tag = "5"),
    }
    Attribute {
        name: String = (string, tag = "1"),
        i: Option<i64> = (int64, optional, tag = "3"),
        kind: i32 = (int32, tag = "20"),
    }
    Tensor {
        dims: Vec<i64> = (int64, repeated, tag = "1"),
        data_type: i32 = (int32, tag = "2"),
        name: String = (string, tag = "8"),
        raw_data: Vec<u8> = (bytes = "vec", tag = "9"),
    }
    Value { name: String = (string, tag = "1"), kind: Option<Type> = (message, optional, tag = "2") }
    Type { tensor: Option<TensorType> = (message, optional, tag = "1") }
    TensorType {
        elem_type: i32 = (int32, tag = "1"),
        shape: Option<TensorShape> = (message, optional, tag = "2"),
    }
    TensorShape { dim: Vec<Dimension> = (message, repeated, tag = "1") }
    Dimension {
        value: Option<i64> = (int64, optional, tag = "1"),
        param: Option<String> = (string, optional, tag = "2"),
    }
}

#[cfg(test)]
#[cfg(feature = "datasets")]
mod tests;
