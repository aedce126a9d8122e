//! Joins the subjects' deploy orders into one, since a service is deployed once for all of its subjects.

use std::collections::{BTreeMap, BTreeSet};

use skew_model::{
    Action, Order, Status,
    text::{self, code},
};

use crate::{checked::Checked, run::Run};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Task {
    Service(String),
    /// Of a subject that lists no services.
    Consumers(String),
    Producers(String),
    /// A subject's own step, such as a wait, with its number and its sentence.
    Other(String, usize, String),
}

#[derive(Default)]
pub struct DeployOrder {
    pub steps: Vec<String>,
    /// What the steps leave out.
    pub caveats: Vec<String>,
}

/// `None` if no subject needs an order.
pub fn of(run: &Run) -> Option<DeployOrder> {
    let mut after: BTreeMap<Task, BTreeSet<Task>> = BTreeMap::new();
    let mut blocked = Vec::new();
    for checked in &run.subjects {
        match checked.status() {
            None | Some(Status::Safe) => {}
            Some(Status::Ordered | Status::NeedsReview) => {
                let mut earlier = Vec::new();
                for stage in stages(checked) {
                    stage.iter().for_each(|task| after.entry(task.clone()).or_default().extend(earlier.clone()));
                    earlier = stage;
                }
            }
            Some(_) => blocked.push(code(checked.subject.name())),
        }
    }
    if after.is_empty() {
        return None;
    }
    let mut order = DeployOrder::default();
    loop {
        let ready: Vec<Task> = after.extract_if(.., |_, earlier| earlier.is_empty()).map(|(task, _)| task).collect();
        if ready.is_empty() {
            break;
        }
        after.values_mut().for_each(|earlier| earlier.retain(|task| !ready.contains(task)));
        order.steps.push(sentence(&ready));
    }
    if !after.is_empty() {
        let services =
            after.keys().filter_map(|task| if let Task::Service(name) = task { Some(code(name)) } else { None });
        order.steps.clear();
        order.caveats.push(format!(
            "One deploy each is not enough for {}. Ship the subjects one at a time: `skew plan --subject NAME` gives \
             the steps.",
            text::list(services)
        ));
    } else if !blocked.is_empty() {
        order.caveats.push(format!("This order does not make {} safe. Fix that first.", text::list(blocked)));
    }
    Some(order)
}

/// Groups of tasks, each of which must finish before the next starts. Empty if any order works.
fn stages(checked: &Checked) -> Vec<Vec<Task>> {
    let name = checked.subject.name();
    let order = checked.report.transitions.last().map(|transition| transition.order);
    let Some(plan) = checked.plan.as_ref().filter(|plan| plan.feasible) else {
        let (consumers, producers) = (vec![Task::Consumers(name.clone())], vec![Task::Producers(name.clone())]);
        let drain = Task::Other(name, 0, "Wait until the old messages have been read.".into());
        return match order {
            Some(Order::ConsumersFirst) => vec![consumers, producers],
            Some(Order::ProducersFirst) => vec![producers, vec![drain], consumers],
            _ => Vec::new(),
        };
    };
    if order == Some(Order::Any) && checked.status() != Some(Status::Ordered) {
        return Vec::new();
    }
    // Registering is the pipeline's own job, unless the mode must be changed around it.
    let changes_mode = plan.steps.iter().any(|step| step.what.action == Action::SetMode);
    let steps: Vec<_> =
        plan.steps.iter().filter(|it| changes_mode || it.what.action != Action::Register).enumerate().collect();
    // Consumers don't affect one another, and neither do producers.
    let alike = steps.chunk_by(|(_, a), (_, b)| a.what.role.is_some() && a.what.role == b.what.role);
    let task = |(number, step): &(usize, &skew_model::Step)| match &step.what.service {
        Some(service) if step.what.action == Action::Deploy => Task::Service(service.clone()),
        _ => Task::Other(name.clone(), *number, step.text.clone()),
    };
    alike.map(|steps| steps.iter().map(task).collect()).collect()
}

fn sentence(tasks: &[Task]) -> String {
    let (mut targets, mut consumers, mut producers) = (Vec::new(), Vec::new(), Vec::new());
    let mut others: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for task in tasks {
        match task {
            Task::Service(name) => targets.push(code(name)),
            Task::Consumers(subject) => consumers.push(code(subject)),
            Task::Producers(subject) => producers.push(code(subject)),
            Task::Other(subject, _, sentence) => others.entry(sentence).or_default().push(code(subject)),
        }
    }
    let groups = [("consumers", consumers), ("producers", producers)].into_iter().filter(|(_, it)| !it.is_empty());
    let groups = groups.map(|(role, subjects)| format!("the {role} of {}", subjects.join(", ")));
    let targets: Vec<_> = (!targets.is_empty()).then(|| targets.join(", ")).into_iter().chain(groups).collect();
    let deploy = (!targets.is_empty()).then(|| format!("Deploy {}.", targets.join("; and ")));
    let others = others.into_iter().map(|(sentence, subjects)| format!("For {}: {sentence}", text::list(subjects)));
    deploy.into_iter().chain(others).collect::<Vec<_>>().join(" ")
}
