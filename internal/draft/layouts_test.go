//go:build cgo

package draft_test

import (
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"
)

// softwareCompany has Segment, Stripe and Zendesk. Users, help-desk users, tickets and agents are all numbered from 1.
func softwareCompany(t *testing.T, seed uint64) *world {
	w := newWorld(t, seed, (*world).uuid)
	users := [][]string{{"id", "email", "name", "account_id", "country", "referred_by", "created_at"}}
	deskUsers := [][]string{{"id", "email", "created_at"}}
	deskIDs := w.Perm(len(w.people))
	for _, p := range w.people {
		users = append(users, []string{
			w.row("users", "id", fmt.Sprint(p.n+1), p), p.email, p.first + " " + p.last, fmt.Sprint(p.n/3 + 1), pick(w, []string{"US", "CA", "GB"}),
			w.sometimes(30, fmt.Sprint(1+w.IntN(150)), ""), w.time().Format(time.DateTime),
		})
		deskUsers = append(deskUsers, []string{w.row("zendesk_users", "id", fmt.Sprint(deskIDs[p.n]+1), p), strings.ToUpper(p.email), w.time().Format(time.RFC3339)})
	}
	var tracks, charges []object
	for range 1500 {
		p, at := pick(w, w.people), w.time()
		tracks = append(tracks, object{
			"messageId": w.row("tracks", "messageId", w.uuid(), p), "anonymousId": w.deviceOf(p),
			"userId":    w.sometimes(75, fmt.Sprint(p.n+1), pick(w, []string{"", "undefined", "-1"})),
			"timestamp": at.Format(time.RFC3339), "receivedAt": at.Add(time.Minute).Format(time.RFC3339),
			"context":    object{"ip": fmt.Sprintf("10.0.0.%d", p.n/2), "locale": "en-US"},
			"properties": object{"listing": fmt.Sprintf("%x", sha256.Sum256([]byte{byte(w.IntN(256))}))[:20]},
		})
	}
	tickets := [][]string{{"id", "requester_id", "assignee_id", "assignee_email", "requester_email", "created_at"}}
	for n := range 200 {
		p, agent := pick(w, w.people), 1+w.IntN(12)
		tickets = append(tickets, []string{
			w.row("tickets", "id", fmt.Sprint(n+1), p), fmt.Sprint(deskIDs[p.n] + 1), fmt.Sprint(agent), fmt.Sprintf("agent%d@desk.example", agent),
			w.sometimes(30, p.email, ""), w.time().Format(time.RFC3339),
		})
		p = pick(w, w.people)
		charges = append(charges, object{
			"id": w.row("charges", "id", "ch_"+w.uuid()[:8], p), "customer": fmt.Sprintf("cus_%x", sha256.Sum256([]byte(p.email)))[:18],
			"receipt_email": w.sometimes(90, p.email, "billing@reseller.example"), "created": w.time().Unix(), "amount": 1 + w.IntN(150),
		})
	}
	w.writeCSV("app/users.csv", ',', users)
	w.writeJSON("app/tracks.jsonl", tracks)
	w.writeJSON("charges/part-0001.jsonl", charges[:100])
	w.writeJSON("charges/part-0002.jsonl", charges[100:])
	w.writeCSV("zendesk/users.csv", ',', deskUsers)
	w.writeCSV("zendesk/tickets.csv", ',', tickets)
	return w
}

// germanStores has spreadsheet exports, order numbers in the range of customer numbers, a walk-in card and families with one phone.
func germanStores(t *testing.T, seed uint64) *world {
	w := newWorld(t, seed, (*world).uuid)
	customers := [][]string{{"Kundenliste März"}, {"Kunden-Nr.", "Vorname", "Nachname", "E-Mail", "Telefon", "Kundenkarte", "PLZ", "Land", "Geburtsdatum"}}
	card := func(p *person) string { return fmt.Sprint(4000100 + 7*p.n) }
	for _, p := range w.people {
		if p.n%10 == 1 {
			p.phone = w.people[p.n-1].phone
		}
		customers = append(customers, []string{
			w.row("kunden_export_2025", "Kunden-Nr.", fmt.Sprintf("K-%05d", 1000+p.n), p), p.first, p.last, w.sometimes(85, p.email, "keine@laden.example"),
			"0" + p.phone[:3] + " / " + p.phone[3:], card(p), fmt.Sprint(10100 + w.IntN(40)), "DE", "1980-05-17",
		})
	}
	orders := [][]string{{"Bestellnummer", "Kunde", "Handy", "Mail ${shop}", "Bestelldatum", "Betrag"}}
	receipts := [][]string{{"Bon", "Kasse", "Karte", "Kassierer", "Zeit"}}
	for n := range 400 {
		p := pick(w, w.people)
		orders = append(orders, []string{
			w.row("bestellungen", "Bestellnummer", fmt.Sprint(1000+n), p), w.sometimes(60, fmt.Sprint(1000+p.n), ""), w.sometimes(70, "+49 "+p.phone, ""),
			p.email, w.time().Format("02.01.2006"), "12,50",
		})
		p = pick(w, w.people)
		receipts = append(receipts, []string{
			w.row("kassenbons", "Bon", fmt.Sprint(n+1), p), fmt.Sprint(1 + w.IntN(4)), w.sometimes(85, card(p), "9999999"), fmt.Sprint(1000 + w.IntN(9)),
			fmt.Sprint(w.time().UnixMilli()),
		})
	}
	w.writeCSV("Kunden Export 2025.csv", ';', customers)
	w.writeCSV("Bestellungen.csv", ';', orders)
	w.writeCSV("kassenbons.tsv", '\t', receipts)
	return w
}

// onlineStore has GA4, Shopify and Salesforce. Ids lie in arrays of pairs, emails are hashed, and gifts go to other customers.
func onlineStore(t *testing.T, seed uint64) *world {
	w := newWorld(t, seed, func(w *world) string { return fmt.Sprintf("%d.%d", 1e8+w.IntN(9e8), w.time().Unix()) })
	contacts := [][]string{{"Id", "AccountId", "OwnerId", "Email", "MobilePhone", "LastModifiedDate"}}
	contactID := func(p *person) string { return fmt.Sprintf("0035g00000%04dAAQ", p.n) }
	for _, p := range w.people {
		contacts = append(contacts, []string{
			w.row("contact", "Id", contactID(p), p), fmt.Sprintf("0015g00000%04dAAB", p.n/2), fmt.Sprintf("0055g00000%04dAAC", w.IntN(5)),
			p.email, "(415) " + p.phone[3:6] + "-" + p.phone[6:], w.time().Format("2006-01-02T15:04:05.000-0700"),
		})
	}
	var events, orders []object
	for n := range 1200 {
		p := pick(w, w.people)
		pair := func(key, value string) object { return object{"key": key, "value": object{"string_value": value}} }
		events = append(events, object{
			"event_bundle_sequence_id": w.row("events", "event_bundle_sequence_id", fmt.Sprint(n+1), p), "user_pseudo_id": w.deviceOf(p),
			"event_timestamp": w.time().UnixMicro(), "geo": object{"country": "United States"},
			"user_properties": []object{
				pair("plan", "gold"), pair("hashed_email", w.sometimes(70, fmt.Sprintf("%x", sha256.Sum256([]byte(p.email))), "(not set)")),
			},
		})
	}
	for n := range 250 {
		p := pick(w, w.people)
		orders = append(orders, object{
			"name": w.row("orders", "name", fmt.Sprint("#", 1001+n), p), "processed_at": w.time().Format(time.RFC3339), "browser_ip": fmt.Sprint("2001:db8::", p.n/2),
			"customer":        object{"id": 6e12 + 7919*1009*p.n, "email": w.sometimes(80, strings.ToUpper(p.email[:1])+p.email[1:], "")},
			"lahjan_saaja":    w.sometimes(30, pick(w, w.people).email, ""),
			"note_attributes": []object{{"name": "_ga", "value": "GA1.2." + w.deviceOf(p)}, {"name": "wrap", "value": "yes"}},
			"line_items":      []object{{"id": 9e12 + n, "product_id": 7e12 + 104729*w.IntN(40)}},
		})
	}
	w.writeCSV("Contact.csv", ',', contacts)
	w.writeJSON("events.ndjson", events)
	w.writeJSON("orders.jsonl", orders)
	return w
}

// polishLibrary has no column name that the vocabulary knows, so only the values can tell.
func polishLibrary(t *testing.T, seed uint64) *world {
	w := newWorld(t, seed, (*world).uuid)
	readers := [][]string{{"czytelnik", "skrzynka", "kontakt", "wiek"}}
	for _, p := range w.people {
		readers = append(readers, []string{w.row("czytelnicy", "czytelnik", fmt.Sprint(500+p.n), p), p.email, "+48 " + p.phone[1:], fmt.Sprint(18 + w.IntN(60))})
	}
	loans := [][]string{{"lp", "czytelnik", "egzemplarz", "kiedy"}}
	visits := [][]string{{"lp", "ciastko", "skrzynka", "skad", "kiedy"}}
	for n := range 700 {
		p := pick(w, w.people)
		loans = append(loans, []string{w.row("wypozyczenia", "lp", fmt.Sprint(n+1), p), fmt.Sprint(500 + p.n), fmt.Sprint(400 + w.IntN(300)), w.time().Format(time.DateOnly)})
		p = pick(w, w.people)
		visits = append(visits, []string{
			w.row("wizyty", "lp", fmt.Sprint(n+1), p), w.deviceOf(p), w.sometimes(70, p.email, ""), fmt.Sprintf("10.1.%d.7", p.n/3), w.time().Format(time.RFC3339),
		})
	}
	letters := [][]string{{"lp", "skrot"}}
	for n, p := range w.people {
		letters = append(letters, []string{w.row("listy", "lp", fmt.Sprint(n+1), p), fmt.Sprintf("%X", md5.Sum([]byte(p.email)))})
	}
	w.writeCSV("listy.csv", ',', letters)
	w.writeCSV("czytelnicy.csv", '|', readers)
	w.writeCSV("wypożyczenia.csv", ',', loans)
	w.writeCSV("wizyty.csv", ',', visits)
	return w
}
