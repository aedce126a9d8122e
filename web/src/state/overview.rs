use serde::Deserialize;
use skew_model::Report;

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Overview(pub Report);
